"""/help: the commands, and behind a button what the words in a tip mean."""

from betting.edge.fits import Standing
from betting.records.edge_wording import MEANINGS
from betting.words import N_
from bot.core.replies import Bold, Button, Reply
from bot.core.routing import MENU, CommandContext, button, command, menu, offered
from bot.views.welcome import app_hint
from services.access import Access
from services.membership import DAYS_IN_BACKUPS
from services.wording.language import _


@command("help", N_("what everything means"), Access.ANYONE, rank=90)
def list_commands(context: CommandContext, _words: str) -> Reply:
    main = ({} if context.is_subscribed else {"start": _("subscribe")}) | menu(context.sports)
    privacy = _(
        "We keep this chat's id, settings and bets, the names in its syndicates, and in a group the id of a member who "
        "builds or shares a system. /forget erases them, and they leave the backups within {days} days.",
        days=DAYS_IN_BACKUPS,
    )
    care = _(
        "For adults only. If betting troubles you or someone close, free and confidential help is at "
        "gamblingtherapy.org, gamcare.org.uk (UK), stodlinjen.se (Sweden) and gamblinghelponline.org.au (Australia)."
    )
    hints = [_("A team's name alone shows its match.")] if context.is_private and context.bot.match_sports else []
    hints += app_hint(context)
    hints.append(_("/follow chooses your sports, and /stop ends all messages."))
    keys = [Button(_("More commands"), "help:more"), Button(_("What the words mean"), "help:terms")]
    return Reply([_listed(_("Commands"), main), hints, [privacy], [care]], [keys])


@button("help", access=Access.ANYONE, edits=True)
def turn(context: CommandContext, page: str) -> Reply:
    if page == "terms":
        said = _terms({sport.name for sport in context.sports})
    elif page == "more":
        others = {name: summary for name, summary in offered(context.sports).items() if name not in MENU}
        said = [_listed(_("More commands"), others)]
    else:
        return list_commands(context, "")
    return Reply(said, [[Button(_("‹ Commands"), "help:")]])


def _listed(title: str, commands: dict[str, str]) -> list[str]:
    return [Bold(title), *(f"/{name} · {summary}" for name, summary in commands.items())]


def _terms(sports: set[str]) -> list[list[str]]:
    tips = [
        Bold(_("Reading a tip")),
        _("Odds of 2.50 pay 25 for a stake of 10."),
        _("Our chance is how often we think it wins, not counting results that give the stake back."),
        _("“Expected +3%” means 103 back per 100, on average. At the fair odds it would be 100."),
        _("⭐ marks value: a price clearly above the fair odds. 🚫 means that the value has gone."),
        _(MEANINGS[Standing.UNPROVEN]),
        _("Picks with no edge are the day's least bad prices. Expect them to lose a little."),
        _("“Leeds +0.5” is a handicap: half a goal is added to Leeds' score. A treble needs all three picks to win."),
    ]
    money = [
        Bold(_("Money")),
        _("Tips are booked with play money. “I bet this” only notes a bet that you have made yourself, for /mine."),
        _("Yield is the profit per 100 staked. The ± after it shows how much of that may be luck."),
        _("CLV is how much better your odds were than the market's last, fair price. It shows skill far sooner than "
          "profit does."),
        _("A provisional CLV is by Polymarket's close alone, which can flatter. It counts in no average or verdict."),
        _("Kelly is a rule that stakes more on a larger edge. We stake a quarter of it, and 2% at most."),
    ]  # fmt: skip
    said = [tips, money]
    if "football" in sports:
        said.append([Bold(_("The oracles")), _("Five programs that vote on each match. Their picks make the slip.")])
    if "trotting" in sports:
        row = _("A V75 row is one horse in each leg, and a system plays many rows.")
        said.append([Bold("V75"), row, _("The pool pays back 65%, so a system is expected to lose.")])
    return said
