"""From each price feed's bytes, through the real jobs, to the quotes, the journal and a chat's bets."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

import pytest
from pydantic import SecretStr

from betting.events.facts import Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.forecasts.forecasts import MatchForecast
from betting.tips.journal import Back, Gone, Published, Why
from betting.tips.strategies.singles import Value, choose, staked, still_held
from jobs.collecting.collect import collect, read_feed
from jobs.modelling.forecast import forecast
from jobs.modelling.train import train
from jobs.publishing.publish import publish
from sources import simulated
from sources.fetching.http import Client
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.money import bets
from storage.tips import journal
from tests.kit import afl, espn
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.sports import in_editions
from tests.kit.stage import Learner
from tests.kit.subscribers import deliver, join
from tipster.simulation import Simulation

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
HTML = b"<html>Back soon</html>"
KEYLESS = in_editions(leagues=("E0", "D1", "SWE"))
KEYED = in_editions(leagues=("E0", "D1"), odds_api_key=SecretStr(KEY))


@dataclass
class Site:
    pages: dict = field(default_factory=dict)  # by part of the address; the first that fits is served

    def answer(self, url, now):
        return next((body for part, body in self.pages.items() if part in url), None)


def likes_the_home_side(form, event, with_lines):
    return MatchForecast(0.6, 0.2, 0.2) if event.competition not in ("AFL", "NBA") else MatchForecast(0.75, 0, 0.25)


class AnyEdge(Value):
    """These feeds have no sharp price, and it is their offers that are tested."""

    def tips(self, board, changed, record):
        picks = self.picks(board.events[number] for number in sorted(changed))
        singles = (wager for wager in self.singles(board, picks) if wager.edge > 0)
        return [staked(wager) for wager in choose(singles, still_held(record, board))]


class World(Simulation):
    """One sport's real feeds, and a strategy that tips every home side. Every game starts at KICK_OFF."""

    def __init__(self, home, sport, teams=(("Ashwick", "Dunmere"), ("Eastmoor", "Larkfield"))):
        strategies = [AnyEdge(markets=("1x2", "winner"), default=True)]
        parts = {"models": {"form": Learner}, "blend": likes_the_home_side, "strategies": strategies}
        self.sport = replace(sport, minimum_history=1, **parts)
        super().__init__(home, [self.sport], FRIDAY, [Site()])
        self.pages, self.odds_api = self.sites[0].pages, OddsService(self.clock, monthly=20_000)
        transport = self.odds_api.transport(simulated.transport(self.sites, self.clock))
        self.job_context = replace(self.job_context, client=partial(Client, transport=transport))
        start = FRIDAY - 30 * DAY
        said = [(Schedule(start.date(), start), start), (Score(1, 0), start)]
        played = [
            EventReport("past", SourceRank.RECORD, next(iter(sport.competitions)), *pair, start.date(), said)
            for pair in teams
        ]
        Recorder(self.database, sport.name, sport.aliases, live=False).record(ParsedBatch(played), FRIDAY)
        train(self.job_context, self.sport)

    def poll(self, hours=6):
        """Returns the feeds' troubles."""
        self.clock.now += hours * HOUR
        troubles = [read_feed(self.job_context, self.sport, feed).trouble for feed in self.sport.feeds()]
        forecast(self.job_context, self.sport)
        publish(self.job_context, self.sport)
        return "".join(troubles)

    def events(self):
        with self.database.read() as session:
            return facts.events(session, self.sport.name, self.clock(), FRIDAY.date())

    def quoted(self):
        return {event.home: {quote.book.bookmaker for quote in event.quotes} for event in self.events()}

    def history(self):
        """What has happened to each tip since it was published."""
        tips = {}
        with self.database.read() as session:
            for line in journal.lines(session):
                tips.setdefault(line.tip, []).extend([] if isinstance(line.entry, Published) else [line.entry])
        return list(tips.values())

    def booked_on_joining(self, chat):
        join(self.bot_context, chat)
        deliver(self.bot_context)
        with self.database.read() as session:
            return [held.bet.wager.bookmaker for held in bets.of_chat(session, chat)]


class FixturesCsv:
    """Each feed's class shows the game "priced", "blank", "missing" or "wrong". `HOURS` pass between its reads."""

    HOURS = 1, 1, 1, 1
    HEADER = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A"
    ROW = "E0,18/04/2026,15:00,Ashwick,Dunmere,"

    def __init__(self, home):
        self.world = World(home, KEYLESS["football"])
        self.world.pages["/new_league_fixtures.csv"] = self.file()

    def file(self, *rows):
        return "".join(f"{line}\r\n" for line in (self.HEADER, *rows)).encode()

    def show(self, state):
        rows = {"priced": [self.ROW + "2,3.4,3.6"], "blank": [self.ROW + ",,"]}.get(state, [])
        other = "SP1,18/04/2026,15:00,Norte,Sur,2,3.4,3.6"  # of a league that is not read
        self.world.pages["/fixtures.csv"] = HTML if state == "wrong" else self.file(*rows, other)


class OddsApi:
    HOURS = 12, 3, 3, 2
    SPORT = replace(KEYED["football"], feeds=lambda: KEYED["football"].feeds()[-1:])

    def __init__(self, home):
        self.world = World(home, self.SPORT)
        self.show("priced")
        self.world.poll(0)  # the free listing comes first

    def show(self, state):
        service, game = self.world.odds_api, Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)
        others = [  # the odds are asked for as long as any game is listed
            Game("soccer_epl", "Eastmoor", "Larkfield", KICK_OFF, odds={}),
            Game("soccer_epl", "Larkfield", "Dunmere", KICK_OFF + 4 * HOUR, odds={}),
        ]
        service.games = [*others, *{"priced": [game], "blank": [replace(game, odds={})]}.get(state, [])]
        service.instead = lambda endpoint: (200, HTML) if state == "wrong" and endpoint == "odds" else None


class AflFeed:
    HOURS = 2, 2, 2, 2

    def __init__(self, home):
        self.world = world = World(home, KEYLESS["afl"])
        listed = afl.squiggle({"complete": 0, "unixtime": int(KICK_OFF.timestamp())})
        world.pages |= {"year=2026": listed, "WMCTok": b'{"token": "t"}'}
        collect(world.job_context, world.sport, world.sport.sources()[:1], seconds=0)

    def show(self, state):
        feed = partial(afl.feed, closeTime=KICK_OFF.isoformat())
        pages = {"priced": feed(), "blank": feed(away={"bettingStatus": "SUSPENDED"}), "missing": feed(matchId=None)}
        self.world.pages["wagering"] = pages.get(state, HTML)


class EspnScoreboard:
    HOURS = 6, 6, 6, 3

    def __init__(self, home, sport=KEYLESS["nba"]):
        self.world = World(home, sport, teams=[("GSW", "UTA")])

    def serve(self, *games):
        """Each on the page of its day."""
        self.world.pages.clear()
        for day in ("17", "18", "19", "20"):
            self.world.pages[f"=202604{day}"] = espn.scoreboard(*(game for game in games if game["date"][8:10] == day))
        self.world.pages["scoreboard"] = espn.scoreboard()

    def game(self, status="scheduled", start=KICK_OFF, priced=True, **more):
        return espn.game(status, odds=[espn.site_odds()] * priced, date=f"{start:%FT%H:%MZ}", **more)

    def show(self, state):
        self.serve(*{"priced": [self.game()], "blank": [self.game(priced=False)]}.get(state, []))
        if state == "wrong":
            self.world.pages["=20260418"] = HTML


FEEDS = [FixturesCsv, OddsApi, AflFeed, EspnScoreboard]


def tipped(feed):
    feed.show("priced")
    feed.world.poll(0)
    assert feed.world.history() == [[]]
    return feed.world


@pytest.mark.parametrize("kind", FEEDS)
def test_a_market_that_is_blank_or_missing_in_its_feed_is_withdrawn_until_it_comes_back(home, kind):
    world = tipped(feed := kind(home))
    books, expected = [quote.book for quote in world.events()[0].quotes], []

    for chat, (state, hours) in enumerate(zip(["blank", "priced", "missing", "priced"], feed.HOURS, strict=True), 1):
        feed.show(state)
        assert not world.poll(hours)

        priced = state == "priced"
        expected.append(Back() if priced else Gone(Why.WITHDRAWN))
        assert [quote.book for quote in world.events()[0].quotes] == (books if priced else [])
        assert (world.history(), bool(world.booked_on_joining(chat))) == ([expected], priced)


@pytest.mark.parametrize("kind", FEEDS)
def test_a_wrong_answer_withdraws_nothing(home, kind):
    world = tipped(feed := kind(home))
    before = world.events()[0].quotes

    feed.show("wrong")

    assert world.poll(feed.HOURS[0])
    assert (world.events()[0].quotes, world.history()) == (before, [[]])


@pytest.mark.parametrize("kind", FEEDS)
def test_a_match_that_has_started_keeps_its_last_quotes(home, kind):
    world = tipped(feed := kind(home))
    world.poll(21)
    before = world.events()[0].quotes

    feed.show("missing")
    world.poll(4.75)  # as the day's later game is about to start

    assert before and (world.events()[0].quotes, world.history()) == (before, [[]])


@pytest.mark.parametrize(("emptied", "left"), [("/fixtures.csv", "Norrby"), ("/new_league_fixtures.csv", "Ashwick")])
def test_one_page_of_fixtures_withdraws_nothing_of_the_other(home, emptied, left):
    feed = FixturesCsv(home)
    world = feed.world
    feed.show("priced")
    world.pages["/new_league_fixtures.csv"] = feed.file("Sweden,18/04/2026,15:00,Norrby,Söderby,2,3.4,3.6")
    world.poll(0)

    world.pages[emptied] = feed.file()
    world.poll()

    assert world.quoted() == {"Ashwick": set(), "Norrby": set(), left: {"Bet365"}}
    assert sorted(world.history(), key=len) == [[], [Gone(Why.WITHDRAWN)]]


def test_one_competitions_answer_withdraws_nothing_of_another(home):
    world = World(home, OddsApi.SPORT)
    english = Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)
    world.odds_api.games = [english, Game("soccer_germany_bundesliga", "Larkfield", "Eastmoor", KICK_OFF)]
    world.poll(0)
    world.poll(0)
    assert world.quoted() == {"Ashwick": {"William Hill"}, "Larkfield": {"William Hill"}}

    english.odds = {}
    world.poll(OddsApi.HOURS[0])

    assert sorted(world.history(), key=len) == [[], [Gone(Why.WITHDRAWN)]]
    assert world.quoted() == {"Ashwick": set(), "Larkfield": {"William Hill"}}


def test_one_days_scoreboard_withdraws_nothing_of_another_days(home):
    feed = EspnScoreboard(home)
    sunday = feed.game(start=KICK_OFF + DAY, id="2", teams=(("2", "BOS"), ("14", "MIA")))
    feed.serve(feed.game(), sunday)
    feed.world.poll(0)

    feed.serve(sunday)
    feed.world.poll()

    assert feed.world.quoted() == {"GSW": set(), "BOS": {"DraftKings"}}
    assert feed.world.history() == [[Gone(Why.WITHDRAWN)], []]


@pytest.fixture
def two_feeds(home):
    """The Odds API prices the game whatever ESPN says, and ESPN gives no prices."""
    feed = EspnScoreboard(home, KEYED["nba"])
    feed.world.odds_api.games = [Game("basketball_nba", "GSW", "UTA", KICK_OFF, odds={"coral": (1.5, 2.6)})]
    return feed


def is_priced_by_the_odds_api(world):
    (quotes,) = world.events()[0].feeds
    return quotes.books[0].odds and quotes.seen_at == world.clock.now


def test_a_tip_on_a_game_that_espn_marks_postponed_is_not_booked_until_it_is_rescheduled(two_feeds):
    feed, world = two_feeds, two_feeds.world
    feed.serve(feed.game(priced=False))
    world.poll(0)
    world.poll(0)

    feed.serve(feed.game("postponed"))
    world.poll(OddsApi.HOURS[0])
    assert is_priced_by_the_odds_api(world)
    assert (world.booked_on_joining(7), world.history()) == ([], [[Gone(Why.POSTPONED)]])

    feed.serve(feed.game(start=KICK_OFF + 5 * HOUR, priced=False))
    world.poll()
    assert (world.booked_on_joining(8), world.history()) == (["Coral"], [[Gone(Why.POSTPONED), Back()]])


@pytest.mark.parametrize("new_id", [False, True])
def test_a_game_that_espn_first_shows_as_postponed_is_not_tipped_until_it_is_rescheduled(two_feeds, new_id):
    feed, world = two_feeds, two_feeds.world
    feed.serve(postponed := feed.game("postponed"))
    world.poll(0)
    world.poll(0)
    assert is_priced_by_the_odds_api(world)
    assert (world.booked_on_joining(7), world.history()) == ([], [])

    world.odds_api.games[0].start = sunday = KICK_OFF + DAY
    again = feed.game(start=sunday, priced=False)
    feed.serve(*[postponed, again | {"id": "2"}] if new_id else [again])
    world.poll()
    world.poll(18)

    assert (world.booked_on_joining(8), world.history()) == (["Coral"], [[]])
    assert [event.start for event in world.events() if event.quotes] == [sunday]


def test_espns_postponement_stops_a_tip_on_a_game_that_only_the_odds_api_had_listed(two_feeds):
    feed, world = two_feeds, two_feeds.world
    feed.serve()
    world.poll(0)
    world.poll(0)

    feed.serve(feed.game("postponed"))
    world.poll(OddsApi.HOURS[0])

    assert is_priced_by_the_odds_api(world)
    assert (world.booked_on_joining(7), world.history()) == ([], [[Gone(Why.POSTPONED)]])


def test_a_game_that_espn_moves_and_moves_back_has_the_right_date_and_keeps_its_prices(home):
    feed, starts, seen = EspnScoreboard(home), [KICK_OFF, KICK_OFF + DAY, KICK_OFF], []
    for start in starts:
        feed.serve(feed.game(start=start))
        feed.world.poll()
        seen += [(event.start, bool(event.quotes)) for event in feed.world.events()]

    assert seen == [(start, True) for start in starts]


def test_a_tip_on_a_match_that_moves_to_the_next_edition_and_back_is_gone_and_back(home):
    world = tipped(feed := FixturesCsv(home))

    world.pages["/fixtures.csv"] = feed.file(feed.ROW.replace("18/", "21/") + "2,3.4,3.6")
    world.poll()
    feed.show("priced")
    world.poll()

    assert ([event.start for event in world.events()], world.history()) == ([KICK_OFF], [[Gone(Why.MOVED), Back()]])
