"""The oracles' slip: each match day's best-priced calls as singles, and a treble."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import combinations, takewhile

from betting.events import TIP_HORIZON
from betting.prices import offers
from betting.sports.oracles import Gate, GateState, OracleForecast, Settled
from betting.strategies import BLEND, Board, recent_wagers
from betting.strategies.fixed_odds import FixedOdds, choose, staked
from betting.wagers import Bet, Leg, Tip, Wager

SINGLES, TREBLE = 5, 3
GATE = Gate(losses=13, calls=20)


@dataclass(frozen=True, kw_only=True)
class OracleSlip(FixedOdds):
    """The oracles say who wins, and `blend` says what each of their calls is worth."""

    name: str = "oracle-slip"
    summary: str = "the evolved oracles' five best-priced calls a day, and a treble"
    model: str = "oracle"
    gate: Gate = GATE

    @property
    def models(self) -> tuple[str, ...]:
        return BLEND, self.model

    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        state, held = gate_state(self.gate, earlier, board.now), recent_wagers(earlier, board.now)
        voted = {n: said for n, said in board.forecasts[self.model].items() if isinstance(said, OracleForecast)}
        calls = {event: forecast.call(alone=state.alone) for event, forecast in voted.items()}
        called = [w for w in self.singles(board, BLEND) if calls.get(w.legs[0].event) == w.legs[0].pick.selection]
        # A day waits until all of it can be tipped, or its earliest matches would take the places of its best.
        called = [wager for wager in called if wager.legs[0].day < (board.now + TIP_HORIZON).date()]
        days: dict[date, list[Tip]] = defaultdict(list)
        for single in choose(called, held, SINGLES, every_value=False):
            (leg,) = single.legs
            days[leg.day].append(staked(single, _votes(leg, voted[leg.event], state)))
        tips = []
        for day, new in days.items():
            before = [wager for wager in held if wager.legs[0].day == day]
            tips += self._completed(new, before, board, _who(self.gate, state))
        return tips

    def _completed(self, new: list[Tip], before: list[Wager], board: Board, who: str) -> list[Tip]:
        """A day's new singles, with its treble if it can now have one, under their preface."""
        slip, why_not = [*before, *(tip.wager for tip in new)], []
        if all(len(wager.legs) == 1 for wager in slip):
            open_singles = [wager for wager in slip if wager.legs[0].event in board.events]
            if treble := self._treble(open_singles, board):
                new = [*new, staked(treble)]
            elif len(open_singles) < TREBLE:
                why_not = ["No treble: too few matches."]
            else:
                why_not = ["No treble: no one bookmaker prices three of these."]
        worth = _worth([*map(staked, before), *new], extended=bool(before))
        return [replace(tip, preface="\n".join([who, worth, *why_not])) for tip in new]

    def _treble(self, singles: list[Wager], board: Board) -> Wager | None:
        """The best three that any one bookmaker prices, at the bookmaker that pays most for them."""
        ranked = [single.legs[0] for single in sorted(singles, key=lambda single: -single.edge)]
        for three in combinations(ranked, TREBLE):
            legs = sorted(three, key=lambda leg: (leg.start, leg.home))
            bookmakers = {offer.bookmaker for offer in offers(board.events[legs[0].event], legs[0].pick.market)}
            priced = (self.at_bookmaker(legs, bookmaker, board) for bookmaker in sorted(bookmakers))
            if best := max(filter(None, priced), key=lambda treble: treble.odds, default=None):
                return best
        return None


def gate_state(gate: Gate, record: Sequence[Bet], now: datetime) -> GateState:
    """The gate's state, from the settled singles since 1 July: as in the report, a season opens with five oracles."""
    opening = datetime(now.year - (now.month < 7), 7, 1, tzinfo=UTC)
    results = [
        (bet.wager.start, bet.wager.legs[0].home, bet.placed_at, bet.outcome.legs[0].returns == 0)
        for bet in takewhile(lambda bet: bet.placed_at >= opening, reversed(record))
        if bet.outcome and not bet.outcome.void and len(bet.wager.legs) == 1
    ]
    return gate.after(Settled(made.date(), start.date(), lost) for start, _, made, lost in sorted(results))


def _who(gate: Gate, state: GateState) -> str:
    if state.alone:
        return f"One oracle is consulted, since the five had {gate}."
    if state.switched:
        return f"Five oracles are consulted again, since the lone one had {gate}."
    return f"Five oracles are consulted: they have not had {gate} this season."


def _votes(leg: Leg, forecast: OracleForecast, state: GateState) -> str:
    names = {"home": leg.home, "draw": "draw", "away": leg.away}
    count = ", ".join(f"{names[vote]} {votes}" for vote, votes in Counter(forecast.votes).most_common())
    return f"The lone oracle's call (all five: {count})" if state.alone else f"Votes: {count}"


def _worth(slip: Sequence[Tip], *, extended: bool) -> str:
    back = 100 * (1 + sum(tip.stake * tip.wager.edge for tip in slip) / sum(tip.stake for tip in slip))
    subject = "With the day's earlier tips, the slip" if extended else "The slip"
    return f"{subject} is expected to {'lose' if back < 100 else 'gain'}: {back:.1f} back per 100 at the best prices."
