"""Holding the tips on one match or round against each other."""

from collections.abc import Hashable, Iterator
from datetime import datetime, timedelta

from msgspec import Struct

from betting.bets.wagers import Bet, PoolSystem
from betting.competitions.competition import competition_of
from betting.records.proof.entries import Correction, Settlement
from betting.records.proof.findings import Doubt, Doubts, Fault

CORRECTED_WITHIN = timedelta(days=1)  # a correction reaches the tips one at a time, and its job can be cut short


class _Settled(Struct, frozen=True, gc=False):
    """One leg of a tip, as it was last settled."""

    line: int
    at: datetime
    tip: int
    event: int
    competition: str
    result: str  # a score, or a round's winners; empty if the leg is void
    selection: int  # a hash, equal for a strategy's tips that are the same bet
    is_single: bool  # a multiple's correction can wait for its other legs
    is_first: bool  # it is no correction


class Results:
    """A check of settlements against each other, which raises Fault where one cannot be true along with the others."""

    def __init__(self, doubts: Doubts) -> None:
        self._doubts = doubts
        self._legs: dict[int, dict[int, _Settled]] = {}  # by event, and then by tip
        self._last: dict[int, _Settled] = {}  # by event: the last leg that stood
        self._first_lines: dict[Hashable, int] = {}  # that gave a result, by the two sides, the day and the result
        self._settled_at: dict[str, datetime] = {}  # by competition: the instant of its last settlement
        self._is_replay = False

    def enter(self, line: int, settled: Settlement, bet: Bet, tip_line: int) -> None:
        self._is_replay |= settled.replay
        for leg, names in _legs_of(line, settled, bet):
            self._legs.setdefault(leg.event, {})[leg.tip] = leg
            self._settled_at[leg.competition] = leg.at
            if not leg.result:
                continue
            self._check_not_known(leg, names, tip_line)
            last, self._last[leg.event] = self._last.get(leg.event), leg
            is_same_run = last and last.at == leg.at and last.is_first and leg.is_first and not settled.before_chain
            if last and is_same_run and last.result != leg.result and self._is_one_match(leg):
                raise _two_results(last, leg)

    def finish(self) -> None:
        """Check the results that stand after the last corrections, and raise the earliest Fault among them."""
        faults = []
        for by_tip in self._legs.values():
            if len(by_tip) == 1:
                continue
            standing = sorted((leg for leg in by_tip.values() if leg.result), key=lambda leg: leg.line)
            if not standing:
                continue
            self._note_voids_and_repeats(by_tip, standing)
            newest = standing[-1]
            if outdated := [leg for leg in standing if leg.result != newest.result]:
                self._doubts.add(Doubt.DISPUTED, newest.line)
                if self._settled_at[newest.competition] - newest.at > CORRECTED_WITHIN and self._is_one_match(newest):
                    faults += [_two_results(leg, newest) for leg in outdated if leg.is_single][:1]
        if faults:
            raise min(faults, key=lambda fault: fault.line)

    def _note_voids_and_repeats(self, by_tip: dict[int, _Settled], standing: list[_Settled]) -> None:
        for leg in by_tip.values():
            if not leg.result:
                self._doubts.add(Doubt.VOID_WITH_SCORE, leg.line)
        firsts: dict[int, int] = {}
        for leg in standing:
            if firsts.setdefault(leg.selection, leg.tip) != leg.tip:
                self._doubts.add(Doubt.REPEATED, leg.line)

    def _check_not_known(self, leg: _Settled, names: tuple[str, str, int], tip_line: int) -> None:
        """Raise Fault if the record had a leg's result before its tip, even if the tip names a later start or day.

        In a doubleheader or a replay, that is only a doubt.
        """
        home, away, day = names
        self._first_lines.setdefault((leg.competition, home, away, day, leg.result), leg.line)
        slack = competition_of(leg.competition).rules.slack
        for near in range(day - slack, day + slack + 1):
            known = self._first_lines.get((leg.competition, home, away, near, leg.result), tip_line)
            if known >= tip_line:
                continue
            if self._is_one_match(leg) and not self._is_replay:  # a replay's clock can go back to before a match
                what = f"tip {leg.tip} came in line {tip_line:,}, but line {known:,} already had its result"
                raise Fault(leg.line, f"{what}, {leg.result}")
            self._doubts.add(Doubt.LATE, leg.line)

    @staticmethod
    def _is_one_match(leg: _Settled) -> bool:
        """Say whether tips that name the same match must be on the same game.

        In a doubleheader, the second game can take the start that was listed for the first.
        """
        return not competition_of(leg.competition).rules.doubleheaders


def _two_results(earlier: _Settled, later: _Settled) -> Fault:
    other = f"line {earlier.line:,} settles tip {earlier.tip} on {earlier.result}"
    return Fault(later.line, f"tip {later.tip} is settled on {later.result}, but {other}, and neither is corrected")


def _legs_of(line: int, settled: Settlement, bet: Bet) -> Iterator[tuple[_Settled, tuple[str, str, int]]]:
    """Yield each leg with its two sides and its day's ordinal. A system is one leg, and its round is both sides."""
    wager, is_first = bet.wager, not isinstance(settled, Correction)
    where, selection = (line, settled.at, bet.id), hash((bet.strategy, wager.value, wager.selection_key))
    if isinstance(wager, PoolSystem):
        winners = " ".join("/".join(map(str, leg.winners)) or "-" for leg in settled.legs)
        result = "" if settled.legs[0].void else f"the winners {winners}"
        names = wager.key, wager.key, wager.day.toordinal()
        yield _Settled(*where, wager.event, wager.game, result, selection, True, is_first), names
        return
    for leg, ended in zip(wager.legs, settled.legs, strict=True):
        if not (ended.score or ended.void):  # another leg has lost first
            continue
        result = "{}-{}".format(*ended.score) if ended.score and not ended.void else ""
        names = leg.home, leg.away, leg.day.toordinal()
        yield _Settled(*where, leg.event, leg.competition, result, selection, len(wager.legs) == 1, is_first), names
