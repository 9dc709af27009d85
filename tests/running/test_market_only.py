"""The sports that have no model are rows: from the feeds to a value tip, a settled bet and the chat."""

from datetime import date, timedelta
from itertools import count

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.events.listings import Listing
from betting.events.reports import Listings, ParsedBatch
from betting.prices.quotes import Feed
from bot import commands  # noqa: F401
from bot.core import routing
from jobs.upkeep.check import check
from sources import aliases
from sources.simulated.market_only import games_on
from sources.simulated.priced import TEAM_NEWS
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.money import own_bets
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.sports import live
from tests.kit.subscribers import join
from tipster.settings import DEFAULT_SPORTS, SPORTS
from tipster.simulation import Simulation

SATURDAY, HOUR = date(2026, 4, 18), timedelta(hours=1)


def world_before(game, home, *sports, **settings):
    world = Simulation(home, list(live(sports=sports, **settings).values()), game.start - TEAM_NEWS - HOUR)
    join(world.bot_context, 1, everything=True)
    world.at(world.clock.now)
    return world


def answer(world, command):
    return routing.typed(command).answer(routing.CommandContext(world.bot_context, 1, 1))


def ask(world, command):
    return "\n".join(line for paragraph in answer(world, command).paragraphs for line in paragraph)


def payouts(world):
    with world.database.read() as session:
        return [own.bet.payout for own in own_bets.of_chat(session, 1)]


def test_they_are_off_until_they_are_named():
    assert set(SPORTS) - set(live()) == {"nfl", "ncaaf", "nhl", "mlb"}


@pytest.mark.parametrize("sport", [name for name in SPORTS if name not in DEFAULT_SPORTS])
def test_each_has_games_with_prices_from_every_keyless_feed(sport, tmp_path):
    game = games_on(sport.upper(), SATURDAY + timedelta(1))[0]

    world = world_before(game, tmp_path, sport, kambi="ubse")

    with world.database.read() as session:
        event = facts.of_team(session, (sport, game.teams[0]), game.start.date(), world.clock.now)[0]
    assert {"DraftKings", "Unibet (SE)", "Polymarket"} <= {book.bookmaker for book in event.books}
    card = ask(world, f"/match {game.teams[0]}")
    assert COMPETITIONS[sport.upper()].name in card and "to win" in card and "Over" in card


def test_a_tie_refunds_a_bet_on_the_winner_and_the_lines_settle_as_ever(tmp_path):
    games = (game for days in count() for game in games_on("NFL", SATURDAY + timedelta(days)))
    tie = next(game for game in games if game.score[0] == game.score[1])
    world = world_before(tie, tmp_path, "nfl")
    for pick in ("moneyline", "spread +3.5", "-3.5", f"over {sum(tie.score) - 0.5}"):
        ask(world, f"/bet {tie.teams[0]} {pick} 3.00 10")

    world.at(tie.end + HOUR)

    assert payouts(world) == [10_00, 30_00, 0, 30_00]
    assert check(world.job_context) == []


def test_a_bet_on_a_doubleheader_has_to_name_its_game(tmp_path):
    first, second = games_on("MLB", SATURDAY)
    world, team = world_before(first, tmp_path, "mlb"), first.teams[0]

    assert len({key.label for row in answer(world, f"/match {team}").buttons for key in row}) == 2
    assert "Which bet do you mean?" in ask(world, f"/bet {team} 2.00 10")
    ask(world, f"/bet {team} game 1 over 0.5 runs 2.00 10")
    ask(world, "/settings language svenska")
    ask(world, f"/bet {team} match 2 över 0,5 2,00 10")
    world.at(first.end + HOUR)
    assert payouts(world) == [20_00, None]
    assert "#3" in ask(world, f"/bet {team} 2.00 10")  # only one game is left
    world.at(second.end + HOUR)
    assert payouts(world)[1] == 20_00


def test_college_football_has_a_swedish_name(tmp_path):
    world = Simulation(tmp_path, list(live(sports=("ncaaf", "nhl")).values()), games_on("NHL", SATURDAY)[0].start)
    join(world.bot_context, 1, everything=True)
    ask(world, "/settings language svenska")

    assert "Collegefotboll, NHL: värdespel" in ask(world, "/tips")


def test_a_city_that_is_one_team_s_alias_can_also_mean_another_sport_s_team(tmp_path):
    world = Simulation(tmp_path, list(live(sports=("nba", "nhl")).values()), FRIDAY)
    join(world.bot_context, 1)
    for sport, home, away in (("nba", "BOS", "MIA"), ("nhl", "Boston Bruins", "Utah Mammoth")):
        listing = Listing("1", sport.upper(), home, away, KICK_OFF)
        batch = ParsedBatch(listings=Listings("espn", Feed(), FRIDAY, [listing]))
        Recorder(world.database, sport, aliases.shipped, live=True).record(batch, FRIDAY)

    asked = ask(world, "/bet boston 2.00 10")
    assert all(part in asked for part in ("Which bet", "BOS at 2.00", "Boston Bruins at 2.00"))
    assert "Boston Bruins at 2.00" in ask(world, "/bet bruins 2.00 10")
