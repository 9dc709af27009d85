"""The daily digest."""

from collections.abc import Sequence

from betting.bets.wagers import Bet, PoolSystem
from bot.core.language import _
from bot.core.replies import Heading, Paragraph
from bot.trotting import systems
from bot.views import picks
from bot.views.formatting import Formatter, stake_words


def digest(bets: Sequence[Bet], formatter: Formatter) -> list[Paragraph]:
    """From the chat's open bets, a line each. Empty on a day with nothing to say."""
    ordered, day = sorted(bets, key=lambda bet: bet.wager.start), formatter.day(formatter.now)
    today = [
        f"{formatter.time(bet.wager.start)} {_line(bet, formatter)}"
        for bet in ordered
        if bet.wager.start > formatter.now and formatter.is_today(bet.wager.start)
    ]
    started = [f"⏳ {_line(bet, formatter)}" for bet in ordered if bet.wager.start <= formatter.now]
    parts = (_("Today, {day}", day=day), today), (_("Awaiting a result on {day}", day=day), started)
    return [[Heading(title), *lines] for title, lines in parts if lines]


def _line(bet: Bet, formatter: Formatter) -> str:
    wager = bet.wager
    what = systems.title(wager) if isinstance(wager, PoolSystem) else picks.terms(wager, formatter)
    return f"{what} · {stake_words(bet.stake)}"  # with no star, as the value that it was booked at may have gone
