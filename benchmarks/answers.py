"""How soon the chat answers when there is much to sum up."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest
from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Tip
from bot.charts import bankroll as charts
from storage.db.database import Database
from storage.money import bets, ledger, wagers
from storage.tips import journal
from tests.kit.builders import FRIDAY, KICK_OFF, wager
from tests.kit.sports import in_editions
from tests.kit.stage import Stage

BETS = 5000


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        stage = Stage(Database(Path(home) / "tipster.db"), in_editions()["football"])
        stage.subscribe()
        _fill(stage)
        charts.warm_up()  # as the bot does at its start
        assert stage.ask("/bankroll").attachment
        for command in ("/bankroll", "/bets", "/record"):
            seconds = fastest(lambda command=command: stage.ask(command))
            yield Figure(f"{command} with {BETS:,} bets", seconds, "s", at_most=1)
        stage.database.close()


def _fill(stage: Stage) -> None:
    dice, bankroll, outcomes = Random(1), stage.chat().bankroll, {}
    with stage.database.write() as session:
        for number in range(BETS):
            terms, strategy = (
                wager(start=KICK_OFF + timedelta(hours=number)),
                dice.choice(list(stage.bot_context.strategies)),
            )
            journal.publish(session, "football", strategy, Tip(terms, 1_00), FRIDAY)
            wager_id, paid = wagers.intern(session, "football", terms), dice.choice([0, 2])
            outcomes[wager_id] = Outcome((paid, 1), (LegOutcome(paid, (1, 0)),), clv=dice.gauss(0, 0.05))
            wagers.set_outcome(session, wager_id, outcomes[wager_id])
            bets.mark_told(session, [ledger.book(session, bankroll, wager_id, None, strategy, 1_00, FRIDAY)], FRIDAY)
        ledger.pay(session, [bankroll], outcomes, FRIDAY)
