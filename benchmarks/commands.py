"""The CPU time of each command, with 3,000 coming matches, as many results, and 5,000 own bets. Charts are left out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import product
from random import Random
from time import process_time
from unittest.mock import patch

from benchmarks import Figure, fastest
from benchmarks._value_tips import OPEN_TIPS, subscribed
from betting.bets.outcomes import LegOutcome, Outcome
from betting.events.events import Event
from betting.events.facts import Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.forecasts.forecasts import Forecast, GoalsForecast, MatchForecast
from betting.prices.quotes import Prices
from bot.core import routing
from models.football.blend import blend
from sources.football.football_data.parser import EDITION
from storage.ingest.recorder import Recorder
from storage.money import own_bets, wagers
from tests.kit.builders import KICK_OFF, books, no_aliases, wager
from tests.kit.stage import NO_EDGE, VALUE, Stage

MATCHES, OWN_BETS, MOST = 3000, 5000, 100  # the last in ms
STEMS = "Ash Bex Cal Dun East Fen Gar Hol Ives Kirk Lark Mar Nor Oak Pen".split()  # noqa: SIM905
ENDINGS = "wick mere field ford bury ton stead combe moor dale".split()  # noqa: SIM905
KINDS = "Town City United Rovers Athletic Albion County Rangers Wanderers Harriers".split()  # noqa: SIM905
TEAMS = [f"{stem}{ending} {kind}" for kind, stem, ending in product(KINDS, STEMS, ENDINGS)]
OTHER_BOOKMAKERS = {f"Bookmaker{number}": (1.9, 3.6, 3.6) for number in range(15)}
WITH_WORDS = (
    "/match ashwick town", "/match ashwick", "/match ashwick rhinos", "/match ashwick town v pendale city",
    "/results ashwick town", "/results premier league", "/today sunday", "/value premier league", "/team ashwick town",
    "/table ashwick town", "/settings leagues", "/settings bookmakers", "/settings bookmakers bet365, coral",
    "/bet ashwik twon 2.10 7", "/bet ashwick town + ashfield town + ashbury town & over 2.5 9 7",
    "/bet ashwick town 2.10 7", "/bet Saka to score 3 7", "/export mine", "ashwick town",
    "thanks for all of that, see you tomorrow",
)  # fmt: skip


def measure() -> Iterator[Figure]:
    with _busy() as stage, patch("bot.charts.bankroll._draw", return_value=b"a chart"):
        for typed in (*(f"/{name}" for name in routing.offered(stage.bot_context.sports)), *WITH_WORDS):
            if typed != "/stop":
                seconds = fastest(partial(stage.ask, typed, 1), runs=5, timer=process_time)
                yield Figure(f"commands: {typed}", seconds * 1000, "ms of CPU", at_most=MOST)


@contextmanager
def _busy() -> Iterator[Stage]:
    with subscribed(1) as stage:
        reports = list(_reports(stage))
        Recorder(stage.database, "football", no_aliases, live=True).record(ParsedBatch(reports), stage.clock.now)
        stage.publish()
        stage.deliver()
        _record_own_bets(stage)
        stage.bot_context = replace(stage.bot_context, sports=[replace(stage.sport, blend=real_blend)])
        yield stage


def real_blend(_form: Forecast | None, event: Event, with_lines: bool) -> MatchForecast | None:
    """The stage's own costs next to nothing."""
    return blend(GoalsForecast(0.48, 0.26, 0.26, rates=(1.6, 1.1), informed=True), event, with_lines)


def _record_own_bets(stage: Stage) -> None:
    """One was made each hour, and all but the last hundred are settled."""
    dice, outcomes = Random(1), {}
    with stage.database.write() as session:
        for hours in range(OWN_BETS, 0, -1):
            placed_at = stage.clock.now - timedelta(hours=hours)
            terms = wager(start=placed_at + timedelta(hours=100))
            own_bets.add(session, 1, "football", terms, 10_00, placed_at)
            if hours > 100:
                paid = dice.choice([0, 2])
                outcome = Outcome((paid, 1), (LegOutcome(paid, (1, 0)),), clv=dice.gauss(0, 0.05))
                outcomes[wagers.intern(session, "football", terms)] = outcome
        for number, outcome in outcomes.items():
            wagers.set_outcome(session, number, outcome)
        own_bets.settle(session, outcomes)


def _reports(stage: Stage) -> Iterator[EventReport]:
    """Each team plays four times in the coming six days, and has played four times in the last three weeks."""
    dice, leagues, now = Random(1), list(stage.sport.competitions), stage.clock.now
    for round_, days in enumerate((0, 2, 4, 5, -2, -7, -14, -20)):
        for number, (home, away) in enumerate(zip(TEAMS[::2], TEAMS[1 + 2 * round_ :: 2] + TEAMS[1::2], strict=False)):
            start = KICK_OFF + timedelta(days=days, hours=number % 6)
            odds = VALUE if round_ == 0 and number < OPEN_TIPS else NO_EDGE
            score = Score(dice.randrange(4), dice.randrange(3)), start + timedelta(hours=2)
            said = [(Schedule(start.date(), start), min(start, now) - timedelta(days=1))]
            said.append(score if days < 0 else (Prices(books(**odds, **OTHER_BOOKMAKERS)), now))
            names = leagues[number % len(leagues)], home, away
            yield EventReport("script", SourceRank.RECORD, *names, start.date(), said, feed=EDITION)
