"""Coming and going: /start and its welcome, /stop, /forget and /id."""

from betting.bets.money import START
from betting.words import N_
from bot.core.replies import Bold, Button, Reply, say
from bot.core.routing import NUMBER, SWITCH, CommandContext, button, command
from bot.views.settings import option_screen
from bot.views.welcome import app_hint, welcome
from services import membership, preferences
from services.access import Access
from services.bookmakers import BookmakerChoice
from services.membership import DAYS_IN_BACKUPS
from services.wording import numbers
from services.wording.language import _
from services.wording.strategies import sport_title

CANNOT_POST = N_("I cannot post in the channel {title}, so it gets no tips. Give me the right to post messages.")


@command("start", access=Access.ANYONE)
def start(context: CommandContext, code: str) -> Reply:
    bot = context.bot
    if context.is_subscribed:
        if not context.is_private and context.chat.topic != context.topic:
            return Reply([[_("This group gets its tips in another topic.")]], [[Button(_("Send them here"), "here")]])
        return say(_("You are subscribed. /tips shows the open tips, and /help all the rest."))
    if not membership.is_invited(context, code):
        return say(_("This Tipster is by invitation. Use the link that you were given, or send /start and the code."))
    about = [
        Bold(_("Tipster (a simulated world)") if bot.simulated else "Tipster"),
        _("Tips before the start, and results afterwards: {sports}.", sports=", ".join(map(sport_title, bot.sports))),
        _("Tips are booked with {amount} in play money, so you see what they are worth.", amount=numbers.amount(START)),
        _("You can also record your own bets, and follow your team."),
    ]
    honest = [_("I never place a real bet. Most bets lose in the long run, and I say which are expected to.")]
    return Reply([about, honest], [[Button(_("I am 18 or over: subscribe"), f"join:{membership.pass_of(context)}")]])


@button("join", access=Access.ADMIN)
def join(context: CommandContext, shown_pass: str) -> Reply:
    if context.is_subscribed:
        return Reply(toast=_("You are subscribed already."))
    membership.join(context, shown_pass)
    return _welcome(context)


@button("sport", f"{SWITCH}:(.*)", Access.OWNER, edits=True)
def switch_sport(context: CommandContext, state: str, sport: str) -> Reply:
    preferences.follow_sport(context, sport, state == "on")
    return _welcome(context)


@button("country", access=Access.OWNER, edits=True)
def choose_country(context: CommandContext, code: str) -> Reply:
    preferences.choose_country(context, code)
    return _welcome(context, code)


@button("elsewhere", "", Access.OWNER, edits=True)
def choose_elsewhere(context: CommandContext) -> Reply:
    preferences.change(context, bookmakers=())
    return option_screen("zone", context.preferences, context.is_private)


def _welcome(context: CommandContext, country: str = "") -> Reply:
    mine, followed = context.preferences, context.bot.sports_of(context.chat.follows)
    unpriced = BookmakerChoice(context).unpriced_sports(mine.bookmakers) if mine.bookmakers else []
    unpriced = [sport for sport in unpriced if sport in followed]
    return welcome(mine, context.bot.sports, followed, unpriced, country, app_hint(context))


@button("here", access=Access.OWNER, edits=True)
def move_here(context: CommandContext, _argument: str) -> Reply:
    membership.move_to_topic(context)
    return say(_("Tips and results come here from now on."))


def greet_group(context: CommandContext, username: str, was_muted: bool) -> Reply:
    """Greet a group to which the bot has been added, or in which it may write at last.

    A bare /start might never reach the bot.
    """
    if context.known and (context.known.subscribed or was_muted):
        return Reply()
    if context.bot.invite and not context.known and context.user not in context.bot.admins:
        return say(
            _("This Tipster is by invitation. To get its tips here, send /start@{bot} and the code.", bot=username)
        )
    return start(context, context.bot.invite)


def join_channel(context: CommandContext, title: str, can_post: bool) -> Reply:
    """Subscribe a channel in which an operator has let the bot post, and return the answer to that operator."""
    if context.user not in context.bot.admins:
        return Reply()
    if not can_post:
        return say(_(CANNOT_POST, title=title))
    if context.is_subscribed:
        return Reply()
    membership.subscribe(context)
    return say(
        _("Tips and results now go to the channel {title}, with one bankroll for it.", title=title),
        _("Post /follow or /settings there to choose what it gets, and /stop to end it."),
    )


@command("stop", N_("no more messages or bets"), Access.OWNER, rank=80)
def stop(context: CommandContext, _words: str) -> Reply:
    membership.stop(context)
    return say(_("Stopped: no more messages or bets. Open bets settle in silence, and /start brings it all back."))


@command("forget", N_("erase this chat's data"), Access.ADMIN, rank=81)
def forget(context: CommandContext, _words: str) -> Reply:
    if membership.has_data(context):
        asked = _("Erase this chat's settings, bankrolls and bets? It cannot be undone; /export saves the bets first.")
    elif context.is_private:
        asked = _("Erase your id, first name and choices from the systems that you have built or shared in groups?")
    else:
        return say(_("I keep nothing of this chat."))
    erase = Button(_("Erase it all"), f"forget:{int(context.now.timestamp())}")
    return Reply([[asked]], [[erase, Button(_("Cancel"), "cancel")]])


@button("forget", NUMBER, Access.ADMIN, edits=True)
def confirm_forget(context: CommandContext, asked_at: str) -> Reply:
    membership.forget(context, int(asked_at))
    erased = _("Erased. It leaves the backups within {days} days. /start begins afresh.", days=DAYS_IN_BACKUPS)
    return Reply([[erased]], new_language=True)


@button("cancel", access=Access.ADMIN, edits=True)
def cancel(_context: CommandContext, _argument: str) -> Reply:
    return say(_("Nothing was changed."))


@command("id", N_("your user id"), Access.ANYONE, rank=95)
def show_id(context: CommandContext, _words: str) -> Reply:
    if context.user >= 0:
        own = _("Your user id is {id}.", id=context.user)
    else:
        own = _("Ask me in a private chat for your own user id.")
    return say(own) if context.is_private else say(own, _("This chat's id is {id}.", id=context.chat_id))
