"""A month of calls by several sports with one key, which share nothing but the memo."""

from collections import Counter
from datetime import timedelta
from itertools import count, product
from random import Random
from urllib.parse import urlencode

from betting.competitions.competition import COMPETITIONS, of_sport
from betting.events.events import EventHistory, FactVersion
from betting.events.facts import Schedule
from betting.sources import PlanContext, Response
from sources.feeds.odds_api.queries import NAME
from sources.feeds.odds_api.source import OddsApi
from tests.kit.builders import utc
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.servers import Asked
from tipster.simulation import Clock

APRIL, MAY = utc("2026-04-01T00:00"), utc("2026-05-01T00:00")
LEAGUES = ["E0", "E1", "D1", "I1"]
HOUR = timedelta(hours=1)
# Hours after Wednesday's midnight at which games start, each week.
STARTS = {
    "football": [67, 83.5, 86, 86, 86, 86, 88.5, 109, 109, 111.5],
    "nba": [24 * night + hour for night in range(7) for hour in (0, 0, 0, 0.5, 1, 2, 2)],
    "afl": [33, 57, 75, 78, 81, 81, 99, 101, 103],
}
MARKETS = {"football": ["1x2", "handicap"], "nba": ["handicap", "total"], "afl": ["handicap", "winner"]}
WORTH_A_TIP = 0.03  # a move of the sharp price


class Match:
    """One that has a sharp feed. A large move makes a tip wait, until the service has been asked."""

    def __init__(self, number, competition, game):
        self.game, self.gap, self.waits_from = game, 0, None
        listed = FactVersion.of(Schedule(game.start.date(), game.start), APRIL)
        self.event = EventHistory(number, competition, game.home, game.away, [listed]).as_of(APRIL)

    def move(self, by, now):
        self.gap += by
        self.waits_from = now if abs(self.gap) >= WORTH_A_TIP else None

    def quote(self, now):
        self.gap, self.waits_from = 0, None


class Month:
    """Follows the plans as the price watcher does, without storing anything.

    The competitions in `sharp` have a sharp feed. `news` holds its moves, each as (instant, match, size).
    """

    def __init__(self, monthly=500, sports=STARTS, start=APRIL, leagues=LEAGUES, sharp=()):
        codes = {sport: leagues if sport == "football" else [each.code for each in of_sport(sport)] for sport in sports}
        self.sources = [OddsApi(sport, codes[sport], KEY) for sport in sports]
        games, self.matches, numbers = [], [], count(100)
        for sport, own in codes.items():
            for code, week, (n, hours) in product(own, range(6), enumerate(STARTS[sport])):
                at = APRIL + (168 * week + hours) * HOUR
                games.append(game := Game(COMPETITIONS[code].ids[NAME], f"{code} {n}", "Visitors", at, odds={}))
                if code in sharp:
                    self.matches.append(Match(next(numbers), code, game))
        self.clock, self.memo, self.read_at, self.bets, self.news = Clock(start), {}, {}, [], []
        self.service = OddsService(self.clock, games, monthly)

    def add_news(self, moves_a_match, size=0.02):
        """At random in each match's last day, on the quarter hour, and most often near its start."""
        dice = Random(1)
        for match in self.matches:
            for _ in range(moves_a_match):
                quarters = 1 + int(96 * dice.random() ** 2)
                self.news.append((match.game.start - quarters * HOUR / 4, match, dice.gauss(0, size)))
        self.news.sort(key=lambda news: news[0])

    def run(self, until):
        due = dict.fromkeys(range(len(self.sources)), self.clock())
        while (now := min([*due.values(), *(at for at, _, _ in self.news[:1])])) < until:
            self.clock.now = max(self.clock(), now)
            moved = set()
            while self.news and self.news[0][0] <= now:
                at, match, size = self.news.pop(0)
                match.move(size, at)
                moved.add(match.event.competition)
            for place, source in enumerate(self.sources):
                if due[place] <= now or not moved.isdisjoint(source.competitions):
                    due[place] = self.round(source)
        return self.service

    def round(self, source):
        now, dues = self.clock(), []
        own = [m for m in self.matches if m.event.competition in source.competitions]
        coming = [match for match in own if now < match.game.start < now + 8 * 24 * HOUR]
        events = self.bets + [match.event for match in coming]
        waiting = {(match.event.id, NAME): match.waits_from for match in coming if match.waits_from}
        context = PlanContext(now, events, dict(self.memo), [1], to_confirm=waiting, markets=MARKETS[source.sport])
        for request in source.plan(context):
            read_at = self.read_at.get(request.url)
            dues.append(max(request.again(read_at) if read_at else now, request.not_before or now))
            if dues[-1] <= now:
                path = f"{request.url[7:]}{'&' if '?' in request.url else '?'}{urlencode(request.secrets)}"
                status, body, *headers = self.service.answer(Asked(path, {}, b""))
                answer = Response(body, {name: str(value) for name, value in dict(*headers).items()}, status, now)
                if status != 200:
                    self.memo |= request.memo_on_failure(answer)
                    break
                self.memo |= request.parse(answer).memo
                self.read_at[request.url] = now
                for match in coming:
                    if f"/{match.game.sport_key}/odds" in path:
                        match.quote(now)
        return min(dues)

    def spent(self, by):
        """Credits, summed by a function of the call."""
        spent = Counter()
        for call in self.service.paid:
            spent[by(call)] += call.cost
        return spent
