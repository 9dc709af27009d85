"""/reset: a new bankroll."""

from betting.bets import money
from betting.bets.money import LARGEST_START, SMALLEST_START, START
from betting.errors import UserError
from bot.core.language import N_, _
from bot.core.replies import Button, Reply
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.views.numbers import amount
from services.access import Access
from storage.money import ledger


@command("reset", N_("start a new bankroll: /reset 5000"), Access.OWNER, rank=75)
def reset(context: CommandContext, words: str) -> Reply:
    opening = money.parse(words) if words else START
    if not SMALLEST_START <= opening <= LARGEST_START:
        raise UserError(
            "A bankroll starts with {least} to {most}. Try /reset 5000.",
            least=amount(SMALLEST_START),
            most=amount(LARGEST_START),
        )
    said = [
        _("Start a new bankroll of {amount}?", amount=amount(opening)),
        _("Open bets settle into the old one, which /export keeps. Your own bets in /mine stay."),
        *([] if words else [_("For another amount, send it too: /reset 5000")]),
    ]
    confirm = Button(_("Start anew"), f"reset:{context.chat.bankroll}:{opening}")
    return Reply([said], [[confirm, Button(_("Cancel"), "cancel")]])


@button("reset", access=Access.OWNER)
def confirm_reset(context: CommandContext, argument: str) -> Reply:
    bankroll, _colon, asked = argument.partition(":")
    opening = int(asked) if asked.isdecimal() else 0
    # The button names the bankroll that it ends, so that a second press resets nothing.
    if bankroll != str(context.chat.bankroll) or not SMALLEST_START <= opening <= LARGEST_START:
        return out_of_date(context)
    with context.bot.database.write() as session:
        ledger.open_bankroll(session, context.chat_id, context.now, opening)
    return Reply([[_("You have a new bankroll of {amount} (play money).", amount=amount(opening))]], edit=True)
