"""What to ask The Odds API for, and when. Its listings are free, and say when paying is worth while."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

from betting.competitions.competition import competition_of
from betting.sources import ParseResult, PlanContext, Request, Response, every
from sources.feeds.odds_api import account, budget
from sources.feeds.odds_api.account import Account
from sources.feeds.odds_api.budget import Calendar, Call, Endpoint
from sources.feeds.odds_api.parser import Reader
from sources.feeds.odds_api.polling import SOONEST
from sources.feeds.odds_api.queries import NAME, QUERIES
from sources.feeds.odds_api.spending import Spending

BASE = "https://api.the-odds-api.com/v4/sports"
IN_SEASON, IDLE = timedelta(hours=6), timedelta(days=1)  # between listings
LAST_CHECK = timedelta(minutes=25)  # before a start: is it still on, and has it a bet that wants a closing price?


@dataclass(frozen=True)
class OddsApi:
    sport: str
    competitions: Sequence[str]
    key: str = field(repr=False)
    regions: Sequence[str] = ()
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        return _Plan(self, context).requests()


class _Plan:
    def __init__(self, source: OddsApi, context: PlanContext) -> None:
        self.context, self.now, self.query = context, context.now, QUERIES[source.sport]
        self.competitions = [code for code in source.competitions if NAME in competition_of(code).ids]
        self.regions, self.secrets = source.regions or [self.query.region], {"apiKey": source.key}
        self.sport, self.account = source.sport, Account.of(context.memo, source.key)

    def requests(self) -> Iterator[Request]:
        """Nothing is paid for until a free listing has shown that the key works, and what credits it has."""
        if self.account.is_new or self.account.barred_until:
            probes = [self.listing(competition) for competition in self.competitions]
            until = self.account.barred_until
            yield from (replace(probe, again=lambda _: self.now, not_before=until) for probe in probes)
            return
        yield from (self.paid(call) for call in self.spending.next_calls())
        yield from map(self.listing, self.competitions)

    @cached_property
    def spending(self) -> Spending:
        return Spending(self.sport, self.competitions, self.context, self.account)

    def listing(self, competition: str) -> Request:
        calendars = self.account.calendars
        starts = calendars[competition].starts if competition in calendars else []

        def parse(answer: Response) -> ParseResult:
            now = answer.at or self.now
            reader = Reader(competition_of(competition), answer.body, now)
            begun = [start for start in starts if now - budget.DAY < start <= now]  # they keep their match day in place
            cost = len(self.query.asked_for(with_lines=False)) * len(self.regions)
            lines_cost = len(self.query.optional) * len(self.regions)
            calendar = Calendar(sorted(begun + reader.starts), cost, self.query.weight, lines_cost)
            memo = learn(answer) | account.listed(competition, calendar)
            return ParseResult(reader.fixtures(), memo=memo, lists_matches=bool(reader.starts))

        def learn(answer: Response) -> dict[str, str]:
            return self.account.after(answer, answer.at or self.now)

        def again(read_at: datetime) -> datetime:
            checks = (start - LAST_CHECK for start in starts if start - LAST_CHECK > read_at)
            return min([read_at + (IN_SEASON if starts else IDLE), *checks])

        url = f"{BASE}/{competition_of(competition).ids[NAME]}/events"
        return Request(
            url, parse, again, may_be_missing=True, secrets=self.secrets, conditional=False, memo_on_failure=learn
        )

    def paid(self, call: Call) -> Request:
        def parse(answer: Response) -> ParseResult:
            reader = Reader(competition_of(call.competition), answer.body, answer.at or self.now)
            return ParseResult(
                reader.odds() if call.endpoint is Endpoint.PRICES else reader.scores(), memo=learn(answer)
            )

        def learn(answer: Response) -> dict[str, str]:
            """An answer that cannot be read has been paid for too, so it is not asked for again."""
            now = answer.at or self.now
            made = self.spending.record(call, now) if answer.status not in (401, 429) else {}
            return self.account.after(answer, now) | made

        prices = f"regions={','.join(self.regions)}&markets={','.join(self.query.asked_for(self.spending.with_lines))}"
        query = prices if call.endpoint is Endpoint.PRICES else f"daysFrom={budget.SCORES_KEPT.days}"
        url = f"{BASE}/{competition_of(call.competition).ids[NAME]}/{call.endpoint}?{query}"
        return Request(
            url,
            parse,
            every(SOONEST),
            secrets=self.secrets,
            not_before=call.at,
            is_paid=True,
            conditional=False,
            memo_on_failure=learn,
        )
