"""What to ask The Odds API for, and when. Its listings are free, and say when paying is worth while."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import sha256
from math import inf

from betting.competitions.competition import competition_of
from betting.sources import ParseResult, PlanContext, Request, Response, every
from sources.feeds.odds_api import account, budget, calls
from sources.feeds.odds_api.account import Account
from sources.feeds.odds_api.budget import Call, Endpoint
from sources.feeds.odds_api.calls import Calendar
from sources.feeds.odds_api.parser import Reader, markets_of
from sources.feeds.odds_api.queries import NAME, QUERIES

BASE = "https://api.the-odds-api.com/v4/sports"
IN_SEASON, IDLE = timedelta(hours=6), timedelta(days=1)  # between listings
SLOWEST_PACE = 2  # hours between polls near a start; the queue's own calls come as often as that
LAST_CHECK = timedelta(minutes=25)  # before a start: is it still on, and has it a bet that wants a closing price?


@dataclass(frozen=True)
class OddsApi:
    sport: str
    competitions: Sequence[str]
    key: str = field(repr=False)
    regions: Sequence[str] = ()  # with none, bookmakers are asked for by name
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        return _Plan(self, context).requests()


class _Plan:
    def __init__(self, source: OddsApi, context: PlanContext) -> None:
        self.context, self.now, self.query = context, context.now, QUERIES[source.sport]
        self.competitions = [code for code in source.competitions if NAME in competition_of(code).ids]
        self.regions, self.secrets = source.regions, {"apiKey": source.key}
        self.account = Account(context.memo, sha256(source.key.encode()).hexdigest()[:8])

    def requests(self) -> Iterator[Request]:
        """Yield the requests to make now.

        Nothing is paid for until a free listing has shown that the key works, and what credits it has.
        """
        if self.account.is_new or self.account.barred_until:
            probes = [self.listing(competition) for competition in self.competitions]
            until = self.account.barred_until
            yield from (replace(probe, again=lambda _: self.now, not_before=until) for probe in probes)
            return
        yield from map(self.paid, self.next_calls())
        yield from map(self.listing, self.competitions)

    def next_calls(self) -> Iterable[Call]:
        """Return the next call for each of the sport's pages. All sports share the credits, so each plans for all."""
        now, calendars, made = self.now, self.account.calendars, self.account.calls_made
        bought, left = budget.affordable(self.wanted(), made, self.account.credits(now), now)
        pace = sum(calendar.polling_cost(now) for calendar in calendars.values()) / left if left else inf
        for name, calendar in calendars.items() if pace <= SLOWEST_PACE else ():
            if at := calendar.next_poll(pace, made.get((name, Endpoint.PRICES), now - budget.WEEK), now):
                bought.append(Call(name, Endpoint.PRICES, at, calendar.cost, worth=0))
        first: dict[tuple[str, Endpoint], Call] = {}
        for call in sorted(bought, key=lambda call: call.at):
            if call.competition in self.competitions:
                first.setdefault((call.competition, call.endpoint), call)
        return first.values()

    def wanted(self) -> Iterator[Call]:
        """Yield the paid calls that the competitions could use.

        Only this sport's bets and waiting tips are known here.
        """
        for name, calendar in self.account.calendars.items():
            events = self.context.by_competition[name]
            staked = [event.start for event in events if event.id in self.context.staked and not event.ended]
            yield from calls.score_calls(name, staked, self.query.scores_after, self.now)
            yield from calls.price_calls(name, calendar, staked, self.now)
            if last := self.account.calls_made.get((name, Endpoint.PRICES)):
                awaited = self.context.awaited(NAME, self.context.coming(name))
                yield from calls.confirming_calls(name, calendar, awaited, last, self.now)

    def markets(self, competition: str) -> list[str]:
        """Return the keys of the markets to buy.

        Each costs a credit, so only those are bought that can be tipped. With none, the main one gives a close.
        """
        return [key for key in self.query.offered if markets_of(competition)[key] in self.context.markets] or ["h2h"]

    def listing(self, competition: str) -> Request:
        calendars = self.account.calendars
        starts = calendars[competition].starts if competition in calendars else []

        def parse(answer: Response) -> ParseResult:
            reader = Reader(competition_of(competition), answer.body, answer.at)
            begun = [start for start in starts if answer.at - budget.DAY < start <= answer.at]  # they keep their day
            cost = len(self.markets(competition)) * max(len(self.regions), 1)
            calendar = Calendar(sorted(begun + reader.starts), cost, self.query.weight)
            memo = self.account.after(answer) | account.listed(competition, calendar)
            return ParseResult(reader.fixtures(), memo=memo, lists_matches=bool(reader.starts))

        def again(read_at: datetime) -> datetime:
            checks = (start - LAST_CHECK for start in starts if start - LAST_CHECK > read_at)
            return min([read_at + (IN_SEASON if starts else IDLE), *checks])

        url, learn = f"{BASE}/{competition_of(competition).ids[NAME]}/events", self.account.after
        return Request(
            url, parse, again, may_be_missing=True, secrets=self.secrets, conditional=False, memo_on_failure=learn
        )

    def paid(self, call: Call) -> Request:
        def parse(answer: Response) -> ParseResult:
            reader = Reader(competition_of(call.competition), answer.body, answer.at)
            return ParseResult(
                reader.odds() if call.endpoint is Endpoint.PRICES else reader.scores(), memo=learn(answer)
            )

        def learn(answer: Response) -> dict[str, str]:
            """Return what an answer changes in the memo.

            An answer that cannot be read has been paid for too, so it is not asked for again.
            """
            made = account.called(call, answer.at) if answer.status not in (401, 429) else {}
            return self.account.after(answer) | made

        named = ",".join(self.query.bookmakers_to_ask(self.context.bookmakers))
        whose = f"regions={','.join(self.regions)}" if self.regions else f"bookmakers={named}"
        prices = f"{whose}&markets={','.join(self.markets(call.competition))}&includeLinks=true"
        query = prices if call.endpoint is Endpoint.PRICES else f"daysFrom={calls.SCORES_KEPT.days}"
        url = f"{BASE}/{competition_of(call.competition).ids[NAME]}/{call.endpoint}?{query}"
        return Request(
            url,
            parse,
            every(calls.SOONEST),
            secrets=self.secrets,
            not_before=call.at,
            is_paid=True,
            conditional=False,
            memo_on_failure=learn,
        )
