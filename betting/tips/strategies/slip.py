"""The oracles' slip: each match day's best-priced calls as singles, and a treble."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import combinations, takewhile

from betting.bets.wagers import Bet, FixedOddsWager, Tip
from betting.forecasts.board import BLEND, Board
from betting.forecasts.oracles import Gate, GateState, OracleForecast, SettledCall
from betting.tips.notes import Consulted, Note, NoTreble, SlipWorth, Votes
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.strategies.singles import choose, days_to_fill, staked, still_held

SINGLES, TREBLE = 5, 3
GATE = Gate(losses=13, calls=20)


@dataclass(frozen=True, kw_only=True)
class OracleSlip(FixedOdds):
    """The strategy that backs the oracles' calls. They say who wins, and the learnt edge what each call is worth."""

    name: str = "oracle-slip"
    model: str = "oracle"
    gate: Gate = GATE

    @property
    def models(self) -> tuple[str, ...]:
        return BLEND, self.model

    def remembers_from(self, now: datetime) -> datetime:
        return min(super().remembers_from(now), _season_opening(now))

    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        held = still_held(record, board)
        if not (days := days_to_fill(self, board, held, SINGLES)):
            return []
        state, forecasts = gate_state(self.gate, record, board.now), board.forecasts.get(self.model, {})
        voted = {n: said for n, said in forecasts.items() if isinstance(said, OracleForecast)}
        calls = {event: forecast.call(alone=state.alone) for event, forecast in voted.items()}
        consulted = Consulted(state.alone, state.switched is not None, self.gate.losses, self.gate.calls)
        tips = []
        for events, places in days:
            called = (best for best in self.picks(events) if calls.get(best[0].id) == best[1].selection)
            if not (chosen := choose(self.singles(board, called), held, places)):
                continue
            before = [wager for wager in held if wager.legs[0].day == events[0].day]
            new = [staked(single, Votes(voted[single.legs[0].event].votes, state.alone)) for single in chosen]
            why_not: list[Note] = []
            if all(len(wager.legs) == 1 for wager in before):
                open_singles = [wager for wager in (*before, *chosen) if wager.legs[0].event in board.events]
                if treble := self._treble(open_singles, board):
                    new.append(staked(treble))
                else:
                    why_not = [NoTreble(too_few=len(open_singles) < TREBLE)]
            worth = _worth([*map(staked, before), *new], extended=bool(before))
            tips += [replace(tip, preface=(consulted, worth, *why_not)) for tip in new]
        return tips

    def _treble(self, singles: list[FixedOddsWager], board: Board) -> FixedOddsWager | None:
        """Return a treble of the best three singles that any one bookmaker prices, at the bookmaker that pays most."""
        ranked = [single.legs[0] for single in sorted(singles, key=lambda single: -single.edge)]
        for three in combinations(ranked, TREBLE):
            legs = sorted(three, key=lambda leg: (leg.start, leg.home))
            priced = filter(None, map(self.wager, self.priced_legs(legs, board)))
            if best := min(priced, key=lambda treble: (-treble.odds, treble.bookmaker), default=None):
                return best
        return None


def gate_state(gate: Gate, record: Sequence[Bet], now: datetime) -> GateState:
    """Return the gate's state after this season's settled singles.

    As in the report, a season opens with five oracles.
    """
    opening = _season_opening(now)
    results = [
        (bet.wager.start, bet.wager.legs[0].home, bet.placed_at, bet.outcome.legs[0].returns == 0)
        for bet in takewhile(lambda bet: bet.placed_at >= opening, reversed(record))
        if isinstance(bet.wager, FixedOddsWager) and len(bet.wager.legs) == 1 and bet.outcome and not bet.outcome.void
    ]
    return gate.after(SettledCall(made.date(), start.date(), lost) for start, _, made, lost in sorted(results))


def _season_opening(now: datetime) -> datetime:
    return datetime(now.year - (now.month < 7), 7, 1, tzinfo=UTC)


def _worth(slip: Sequence[Tip], *, extended: bool) -> SlipWorth:
    return SlipWorth(1 + sum(tip.stake * tip.wager.edge for tip in slip) / sum(tip.stake for tip in slip), extended)
