from datetime import timedelta

from bs4 import BeautifulSoup

from tests.bot.commands.test_own_bets import book
from tests.kit.app import text_of
from tests.kit.builders import KICK_OFF
from tests.kit.stage import VALUE


def address_of(app, team):
    return app.get("/matches", q=team).select_one(".fixtures a")["href"]


def slip_in(screen):
    return screen.select_one("[data-slip]")["data-slip"]


def tapped(app, team, bookmaker, slip=""):
    """Tap the home side's price, and return the slip that the browser then keeps."""
    address = address_of(app, team)
    price = app.get(address, slip=slip).select_one(f"#at-{bookmaker} button")
    return slip_in(app.post(address, add=price["value"], slip=slip))


def test_matches_are_listed_by_day_and_found_by_team_or_league(stage, app):
    assert "No coming match" in text_of(app.get("/matches"))
    stage.fixture()
    stage.fixture("Calder", "<Elm>", KICK_OFF + timedelta(days=1))

    first = app.get("/matches", day="nonsense")
    second = app.get(first.select("#days a")[1]["href"])

    assert "Premier League" in text_of(first) and "Ashwick" in text_of(first) and "Calder" not in text_of(first)
    assert "Calder v <Elm>" in text_of(second)
    for words, count in {"cald": 1, "ashwik": 1, "calder v elm": 1, "calder v ashwick": 0, "premier league": 2}.items():
        assert len(app.get("/matches", q=words).select(".fixtures a")) == count, words


def test_a_match_has_every_believable_price_beside_the_fair_odds_and_then_its_score(stage, app):
    stage.fixture(odds=VALUE | {"Smarkets": (2.1, 3.9, 3.74)})
    stage.clock.now += timedelta(hours=2)
    stage.fixture(odds=VALUE | {"Betway": (3.6, 3.6, 2.0)})
    stage.publish()
    stage.ask("/settings bookmakers bet365")
    address = address_of(app, "ashwick")

    screen = app.get(address, market="none", line="nan")

    prices = text_of(screen.table)
    assert "Fair odds 2.00 4.00 4.00 Bet365 ★ 2.10 3.60 3.60 Other bookmakers Coral" in prices
    assert "commission Smarkets" in prices and "Betway" not in prices and "Average" not in prices
    assert "Ashwick 2.10 → 2.00" in text_of(screen.select_one("#path")) and screen.select("#path polyline")

    stage.result("Ashwick", "Dunmere", 2, 1)
    assert "Ashwick 2 Dunmere 1 final score" in text_of(app.get(address)) and not app.get(address).button
    assert app.ask("GET", "/match/999").status_code == 422


def test_tapped_prices_make_a_multiple_that_is_moved_to_one_bookmaker_and_recorded(stage, app):
    stage.fixture(odds=VALUE)
    stage.fixture("Calder", odds=VALUE)
    slip = tapped(app, "calder", "Coral", tapped(app, "ashwick", "Bet365", tapped(app, "ashwick", "bwin")))
    mixed = app.get("/slip", slip=slip)
    assert "Double 4.33" in text_of(mixed) and "different bookmakers" in text_of(mixed)
    assert "Single" in text_of(app.get("/matches", slip=tapped(app, "calder", "Coral", slip)).select_one("#slip-bar"))

    best = app.post("/slip", becomes=mixed.select_one("#alternatives button")["value"], slip=slip)
    assert "your stake" in app.submit(best.select_one("#record form")).text
    answer = app.submit(best.select_one("#record form"), stake="20")
    app.submit(mixed.select_one("#record form"), stake="5", odds="4,5", at="unibet")

    recorded = [(bet.wager.odds, len(bet.wager.legs), bet.wager.bookmaker, bet.stake) for bet in book(stage)]
    assert recorded == [(2.1 * 2.1, 2, "Bet365", 20_00), (4.5, 2, "Unibet", 5_00)]
    assert slip_in(BeautifulSoup(answer.text, "html.parser")) == ""


def test_a_slip_says_what_has_changed_since_it_was_tapped(stage, app):
    stage.fixture(odds=VALUE)
    slip = tapped(app, "ashwick", "Bet365")
    stage.clock.now += timedelta(hours=1)
    stage.fixture(odds=VALUE | {"Bet365": (2.0, 3.6, 3.6)})

    assert "The price is now 2.00" in text_of(app.get("/slip", slip=slip))
    stage.clock.now = KICK_OFF
    assert "has begun" in text_of(app.get("/slip", slip=slip))
    for damaged in (slip[:-3], slip.replace("home", "nobody"), slip.replace("2.1", "0"), "[" + "[999" + slip[3:]):
        assert "slip is empty" in text_of(app.get("/slip", slip=damaged))


def test_a_tipped_pick_has_one_chance_everywhere_and_a_sum_other_than_100_is_explained(stage, app):
    stage.fixture(odds=VALUE)
    stage.publish()
    address, note = address_of(app, "ashwick"), "need not sum to 100%"
    assert note not in text_of(app.get(address)) + stage.text("/match ashwick")

    stage.clock.now += timedelta(minutes=1)
    stage.fixture(odds=VALUE | {"Smarkets": (1.99, 4.02, 4.02), "Pinnacle": (1.97, 4.06, 4.06)})
    stage.publish()

    assert "Our chance 50.5%" in text_of(app.get("/value"))
    for said in text_of(app.get(address)), stage.text("/match ashwick"):
        assert "50.5%" in said and "24.7%" in said and note in said
