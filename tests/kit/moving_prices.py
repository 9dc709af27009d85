"""Moving the prices of a stage's match, and reading what came of it."""

from datetime import timedelta

from storage.tips import journal
from tests.kit.stage import VALUE

HOUR = timedelta(hours=1)
CUT = VALUE | {"Bet365": (1.9, 3.6, 3.6), "Coral": (1.9, 3.6, 3.6)}


def move(stage, odds, **more):
    stage.clock.now += timedelta(minutes=3)
    stage.fixture(odds=odds, **more)
    stage.publish()


def held(stage, chat=7):
    return [(bet.wager.legs[0].pick.selection, bet.wager.odds) for bet in stage.bets(chat) if not bet.outcome]


def story(stage, tip=1):
    with stage.database.read() as session:
        return [line.entry for line in journal.lines(session) if line.tip == tip]


def record(stage):
    with stage.database.read() as session:
        return [(bet.wager.legs[0].home, bet.wager.odds) for bet in journal.record(session, "football/daily")]
