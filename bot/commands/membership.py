"""Coming and going: /start, /stop, /forget and /id."""

import hmac

from betting.bets.money import START
from betting.errors import UserError
from bot.commands.welcome import welcome
from bot.core.language import N_, _
from bot.core.replies import Bold, Button, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.views import numbers
from bot.views.strategies import sport_title
from services.access import Access
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.money import ledger
from storage.upkeep import opt_outs
from storage.upkeep.backups import LONGEST


@command("start", access=Access.ANYONE)
def start(context: CommandContext, code: str) -> Reply:
    bot = context.bot
    if context.is_subscribed:
        if not context.is_private and context.chat.topic != context.topic:
            return Reply([[_("This group gets its tips in another topic.")]], [[Button(_("Send them here"), "here")]])
        return say(_("You are subscribed. /tips shows the open tips, and /help all the rest."))
    if bot.invite and not context.known and not hmac.compare_digest(code.encode(), bot.invite.encode()):
        return say(_("This Tipster is by invitation. Use the link that you were given, or send /start and the code."))
    about = [
        Bold(_("Tipster (a simulated world)") if bot.simulated else "Tipster"),
        _("Tips before the start, and results afterwards: {sports}.", sports=", ".join(map(sport_title, bot.sports))),
        _("Tips are booked with {amount} in play money, so you see what they are worth.", amount=numbers.amount(START)),
        _("You can also record your own bets, and follow your team."),
    ]
    honest = [_("I never place a real bet. Most bets lose in the long run, and I say which are expected to.")]
    return Reply([about, honest], [[Button(_("I am 18 or over: subscribe"), f"join:{_pass(context)}")]])


@button("join", access=Access.ADMIN)
def join(context: CommandContext, shown_pass: str) -> Reply:
    if not context.known and not hmac.compare_digest(shown_pass.encode(), _pass(context).encode()):
        raise UserError("This Tipster is by invitation. Send /start and the code.")
    if context.is_subscribed:
        return Reply(toast=_("You are subscribed already."))
    subscribe(context)
    return welcome(context)


@button("here", access=Access.OWNER)
def move_here(context: CommandContext, _argument: str) -> Reply:
    with context.write() as session:
        chats.set_topic(session, context.chat_id, context.topic)
    return Reply([[_("Tips and results come here from now on.")]], edit=True)


def greet_group(context: CommandContext, username: str, was_muted: bool) -> Reply:
    """The bot has been added to a group, or may write there at last. A bare /start might never reach it."""
    if context.known and (context.known.subscribed or was_muted):
        return Reply()
    if context.bot.invite and not context.known and context.user not in context.bot.admins:
        return say(
            _("This Tipster is by invitation. To get its tips here, send /start@{bot} and the code.", bot=username)
        )
    return start(context, context.bot.invite)


def join_channel(context: CommandContext, title: str, can_post: bool) -> Reply:
    """The bot's rights in a channel have changed. If an operator did that, the tips go there; this is the answer."""
    if context.user not in context.bot.admins:
        return Reply()
    if not can_post:
        return say(
            _(
                "I cannot post in the channel {title}, so it gets no tips. Give me the right to post messages.",
                title=title,
            )
        )
    if context.is_subscribed:
        return Reply()
    subscribe(context)
    return say(
        _("Tips and results now go to the channel {title}, with one bankroll for it.", title=title),
        _("Post /follow or /settings there to choose what it gets, and /stop to end it."),
    )


def subscribe(context: CommandContext) -> None:
    defaults = [name for name, strategy in context.bot.strategies.items() if strategy.default]
    with context.write() as session:
        chats.subscribe(session, context.chat_id, context.topic, context.preferences, defaults, context.now)
        outbox.post(session, [context.chat_id], News.TIPS, context.now)
        if context.known:  # its messages were not kept true while it was away
            outbox.post(session, [context.chat_id], News.EDITS, context.now + outbox.LAST)


@command("stop", N_("no more messages or bets"), Access.OWNER, rank=80)
def stop(context: CommandContext, _words: str) -> Reply:
    with context.write() as session:
        chats.unsubscribe(session, context.chat_id)
    return say(_("Stopped: no more messages or bets. Open bets settle in silence, and /start brings it all back."))


@command("forget", N_("erase this chat's data"), Access.ADMIN, rank=81)
def forget(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        is_held = context.known is not None or bool(opt_outs.bankrolls_in_backups(session, context.chat_id))
    if is_held:
        question = _(
            "Erase this chat's settings, bankrolls and bets? It cannot be undone; /export saves the bets first."
        )
    elif context.is_private:
        question = _("Erase your id, first name and choices from the systems that you have built or shared in groups?")
    else:
        return say(_("I keep nothing of this chat."))
    erase = Button(_("Erase it all"), f"forget:{int(context.now.timestamp())}")
    return Reply([[question]], [[erase, Button(_("Cancel"), "cancel")]])


@button("forget", access=Access.ADMIN)
def confirm_forget(context: CommandContext, asked_at: str) -> Reply:
    with context.write() as session:
        opened = int(ledger.opened_at(session, context.known.bankroll).timestamp()) if context.known else 0
        now = int(context.now.timestamp())
        is_fresh = asked_at.isdecimal() and max(opened, now - 600) <= int(asked_at) <= now
        if not is_fresh:  # an old button erases nothing
            return out_of_date(context)
        chats.forget(session, context.chat_id)
    erased = _("Erased. It leaves the backups within {days} days. /start begins afresh.", days=LONGEST.days)
    return Reply([[erased]], edit=True, new_language=True)


@button("cancel", access=Access.ADMIN)
def cancel(_context: CommandContext, _argument: str) -> Reply:
    return Reply([[_("Nothing was changed.")]], edit=True)


@command("id", N_("your user id"), Access.ANYONE, rank=95)
def show_id(context: CommandContext, _words: str) -> Reply:
    if context.user >= 0:
        own = _("Your user id is {id}.", id=context.user)
    else:
        own = _("Ask me in a private chat for your own user id.")
    return say(own) if context.is_private else say(own, _("This chat's id is {id}.", id=context.chat_id))


def _pass(context: CommandContext) -> str:
    """Proves that this chat has given the invitation's code, without showing the code."""
    invite = context.bot.invite
    return hmac.new(invite.encode(), str(context.chat_id).encode(), "sha256").hexdigest()[:24] if invite else ""
