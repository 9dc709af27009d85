"""One sport's next paid calls: polls on a large plan, the best calls on a small one, and moves of the sharp price."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from betting.sources import PlanContext
from sources.feeds.odds_api import account, budget, extra_time, moves
from sources.feeds.odds_api.account import Account
from sources.feeds.odds_api.budget import Call, Endpoint
from sources.feeds.odds_api.moves import Savings, SharpPrices
from sources.feeds.odds_api.polling import POLLED, affordable_pace
from sources.feeds.odds_api.queries import QUERIES


class Spending:
    """All sports share the credits, so each plans for all. Only its own bets and sharp prices are known to it."""

    def __init__(self, sport: str, competitions: Sequence[str], context: PlanContext, known: Account) -> None:
        self._sport, self._query, self._account, self._now = sport, QUERIES[sport], known, context.now
        self._calendars, self._credits = known.calendars, known.credits(context.now)
        self._staked = [event for event in context.events if event.id in context.staked and not event.ended]
        self._sharp = {
            name: SharpPrices(context.by_competition[name], self._query.markets["h2h"], self._now)
            for name in competitions
            if name in self._calendars
        }
        self._followed = [name for name, prices in self._sharp.items() if prices.is_followed]
        self._pace = affordable_pace(self._calendars.values(), self._credits, known.has_lines, self._now)
        self.with_lines = self._pace is not None and self._pace.with_lines
        self._from_savings: set[Call] = set()
        self._saved = 0.0

    def next_calls(self) -> list[Call]:
        """The next one for each of the sport's pages, the earliest first."""
        bought = budget.affordable(self._wanted(), self._account.calls_made, self._credits, self._now)
        own = [call for call in bought if call.competition in self._sharp]
        if self._pace:
            held = []
            for_moves = (1 - POLLED) * self._pace.cost([self._calendars[name] for name in self._followed], self._now)
        else:  # the calls that a followed competition has been granted wait for its prices to move
            held = [call for call in own if call.endpoint is Endpoint.PRICES and call.competition in self._followed]
            unspent = self._credits.allowance(self._now) - sum(call.cost for call in bought)
            for_moves = sum(call.cost for call in held) + unspent * len(self._followed) / max(1, len(self._calendars))
        self._from_savings = set(self._paid_from_savings(held, for_moves))
        return _earliest([*self._from_savings, *(call for call in own if call not in held)])

    def record(self, call: Call, now: datetime) -> dict[str, str]:
        """What a call that has been paid for changes in the memo."""
        memo = account.called(call.competition, call.endpoint, now)
        if call.endpoint is Endpoint.PRICES:
            memo |= account.priced(call.competition, self._sharp[call.competition].chances, self.with_lines)
        if call in self._from_savings:
            self._saved -= call.cost
            memo |= account.saved(self._sport, Savings(self._saved, now))
        return memo

    def _wanted(self) -> Iterator[Call]:
        for name, calendar in self._calendars.items():
            staked = [event.start for event in self._staked if event.competition == name]
            prompt = [start for start in staked if extra_time.is_possible(name, start)]
            usual = [start for start in staked if start not in prompt]
            yield from budget.prompt_score_calls(name, prompt, self._now)
            yield from budget.score_calls(name, usual, self._query.scores_after, self._now)
            if self._pace is None:  # a sharp feed gives the closing price for nothing
                yield from budget.price_calls(name, calendar, [] if name in self._followed else staked, self._now)
            elif at := self._pace.next_poll(calendar, self._account.calls_made.get((name, Endpoint.PRICES)), self._now):
                yield self._prices(name, at, worth=0)

    def _paid_from_savings(self, held: Sequence[Call], most: float) -> Iterator[Call]:
        """The largest moves first, and then the calls that were held, if credits would otherwise go unused."""
        savings = self._account.savings(self._sport)
        self._saved = left = savings.as_of(self._now, most) if savings else most / 2
        sizes = {name: self._sharp[name].move(self._account.sharp_at_last_call(name)) for name in self._followed}
        moved = [(self._prices(name, self._now, size), size) for name, size in sizes.items()]
        quiet = [(call, moves.QUIET_CALL) for call in _earliest(held)]
        for call, size in sorted(moved, key=lambda pair: -pair[1]) + quiet:
            if moves.is_worth_a_call(size, call.cost, left, most):
                left -= call.cost
                yield call

    def _prices(self, competition: str, at: datetime, worth: float) -> Call:
        cost = self._calendars[competition].cost_of(self.with_lines)
        return Call(competition, Endpoint.PRICES, at, timedelta(), cost, worth)


def _earliest(calls: Iterable[Call]) -> list[Call]:
    first: dict[tuple[str, Endpoint], Call] = {}
    for call in sorted(calls, key=lambda call: (call.at, -call.worth, call.competition)):
        first.setdefault((call.competition, call.endpoint), call)
    return list(first.values())
