"""The daily digest."""

from collections.abc import Sequence

from betting.bets.wagers import Bet, PoolSystem
from bot.core.replies import Button, Heading, Paragraph
from bot.views import picks
from services.wording.formatting import Formatter, stake_words
from services.wording.language import _, ngettext
from services.wording.trotting import systems


def digest(bets: Sequence[Bet], formatter: Formatter) -> tuple[Paragraph, list[list[Button]]]:
    """List today's open bets, and count those that have started. It is empty on a day with nothing to say."""
    lines = [
        f"{formatter.time(bet.wager.start)} {_line(bet, formatter)}"
        for bet in bets
        if bet.wager.start > formatter.now and formatter.is_today(bet.wager.start)
    ]
    buttons = []
    if started := sum(bet.wager.start <= formatter.now for bet in bets):
        lines.append(_count(started))
        buttons.append([Button(_("Awaiting a result"), "awaiting")])
    return [Heading(_("Today, {day}", day=formatter.day(formatter.now))), *lines] if lines else [], buttons


def awaiting(bets: Sequence[Bet], formatter: Formatter) -> Paragraph:
    if not bets:
        return [_("No bet is awaiting a result now. /bets shows how they went.")]
    return [
        Heading(_count(len(bets))),
        *(f"{formatter.moment(bet.wager.start)} {_line(bet, formatter)}" for bet in bets),
    ]


def _count(started: int) -> str:
    return ngettext("⏳ {count} bet is awaiting a result", "⏳ {count} bets are awaiting a result", started)


def _line(bet: Bet, formatter: Formatter) -> str:
    wager = bet.wager
    what = systems.title(wager) if isinstance(wager, PoolSystem) else picks.terms(wager, formatter)
    return f"{what} · {stake_words(bet.stake)}"  # with no star, as the value that it was booked at may have gone
