"""A stand-in for the oracles' slip, whose calls a test chooses."""

from dataclasses import dataclass, replace

from betting.tips.notes import Consulted, Votes
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.strategies.singles import choose, days_to_fill, staked, still_held

FIVE = Consulted(False, False, 13, 20)


@dataclass(frozen=True, kw_only=True)
class Slip(FixedOdds):
    """Backs one side in every match."""

    name: str = "oracle-slip"
    default: bool = True
    side: str = "home"
    consulted: Consulted = FIVE

    def tips(self, board, changed, record):
        held = still_held(record, board)
        events = [event for day, _ in days_to_fill(self, board, held, 999) for event in day]
        singles = self.singles(board, self.picks(events))
        chosen = choose([single for single in singles if single.legs[0].pick.selection == self.side], held)
        votes = Votes((self.side,) * 5, self.consulted.alone)
        return [replace(staked(single, votes), preface=(self.consulted,)) for single in chosen]


def with_slip(stage, **settings):
    stage.sport = replace(stage.sport, strategies=[stage.sport.strategies[0], Slip(**settings)])
    stage.bot_context = replace(stage.bot_context, sports=[stage.sport])
