"""How soon the chat answers when there is much to sum up."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from random import Random

from benchmarks import Figure, fastest
from benchmarks._value_tips import OPEN_TIPS, publish, subscribed
from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Tip
from bot.charts import bankroll as charts
from storage.money import bets, ledger, wagers
from storage.tips import journal
from tests.kit.builders import FRIDAY, KICK_OFF, wager
from tests.kit.stage import Stage

BETS = 5000


def measure() -> Iterator[Figure]:
    with subscribed(1) as stage:
        _fill(stage)
        charts.warm_up()  # as the bot does at its start
        assert stage.ask("/bankroll", 1).attachment
        for command in ("/bankroll", "/bets", "/record"):
            yield Figure(f"{command} with {BETS:,} bets", fastest(partial(stage.ask, command, 1)), "s", at_most=1)
    with subscribed(1) as stage:
        publish(stage, range(OPEN_TIPS))
        assert len(stage.deliver()) == OPEN_TIPS
        for command in ("/tips", "/value", "/match home 150", "/today"):
            seconds = fastest(partial(stage.ask, command, 1), runs=10)
            yield Figure(f"{command.split()[0]} with {OPEN_TIPS} value tips open", seconds * 1000, "ms", at_most=60)


def _fill(stage: Stage) -> None:
    dice, bankroll, outcomes = Random(1), stage.chat(1).bankroll, {}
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
