from storage.money import own_bets
from tests.bot.commands.test_own_bets import book
from tests.kit.app import text_of
from tests.kit.rounds import system_of


def test_the_book_shows_its_figures_chart_and_splits_to_its_owner_alone(stage, app):
    assert "recorded no bet" in text_of(app.get("/mine"))
    stage.fixture()
    stage.subscribe(8)
    for typed in ("ashwick 2.10 731.25 coral", '"<b>Rain</b>" 3.00 20', "#2 lost"):
        stage.ask(f"/bet {typed}")
    assert "stake 731.25" in text_of(app.get("/mine", view="open").select_one("#bets"))
    stage.result("Ashwick", "Dunmere", 2, 0)
    stage.settle()

    screen = app.get("/mine")

    assert "Profit +784.37 Bets settled 2" in text_of(screen) and screen.select_one("svg polyline.profit")
    assert "+804.37 Ashwick 2-0 Dunmere · Ashwick at 2.10" in text_of(screen) and "<b>Rain</b>" in text_of(screen)
    assert "Coral 1 +804.37" in text_of(app.get("/mine", view="bookmaker").table)
    assert "No bet is open" in text_of(app.get("/mine", view="open"))
    assert "731.25" not in text_of(app.get("/mine", user=8)) and app.ask("GET", "/mine/bet/1", 8).status_code == 422
    assert app.download("/mine/export").content == stage.ask("/export mine").attachment.content


def test_a_long_book_comes_in_pages_with_the_newest_first(stage, app):
    for stake in range(101, 122):
        stage.ask(f'/bet "Rain" 3.00 {stake}')

    first = app.get("/mine")
    second = app.get(first.select_one("[rel=next]")["href"])

    assert len(first.select("#bets li")) == 20 and "stake 121.00" in text_of(first.select_one("#bets li"))
    assert "stake 101.00" in text_of(second.select_one("#bets li")) and not second.select("[rel=next]")
    assert "Page 2 of 2" in text_of(app.get("/mine/page/99"))


def test_a_bet_is_corrected_settled_undone_and_put_back(stage, app):
    stage.fixture()
    stage.ask("/bet ashwick 2.10 80")
    correct, settle, undo = app.get("/mine/bet/1").select("form")

    assert "no price" in app.submit(correct, odds="0.5").text and app.submit(correct).status_code == 422
    app.submit(correct, stake="50", at="coral")
    assert [(bet.wager.odds, bet.stake, bet.wager.bookmaker) for bet in book(stage)] == [(2.1, 50_00, "Coral")]

    assert "Type what it paid" in app.submit(settle, ending="cashout").text
    for ending, paid, payout in ("cashout", "60", 60_00), ("won", "", 105_00), ("lost", "60", 0), ("open", "", None):
        assert app.submit(settle, ending=ending, paid=paid).status_code == 200
        assert book(stage)[0].payout == payout

    assert "Put it back" in app.submit(undo, undone="yes").text and book(stage) == []
    app.submit(undo, undone="no")
    assert len(book(stage)) == 1
    assert "out of date" in app.ask("POST", "/mine/bet/1/correct", stamp=1, stake="5").text


def test_play_money_shows_the_bankroll_and_each_strategy(stage, app):
    stage.fixture()
    stage.publish()
    stage.deliver()
    assert "10,000.00" in text_of(app.get("/bankroll")) and "In open bets 10.00" in text_of(app.get("/bankroll"))
    stage.result("Ashwick", "Dunmere", 2, 0)
    stage.settle()

    screen = app.get("/bankroll", view="strategy")

    assert "10,009.60" in text_of(screen) and "1 +9.60" in text_of(screen.table)
    assert app.download("/bankroll/export").content == stage.ask("/export").attachment.content


def test_a_system_in_the_book_can_be_settled_but_not_corrected(stage, app):
    system = system_of([[1, 2]] * 7)
    with stage.database.write() as session:
        own_bets.add(session, 7, "trotting", system, system.cost, stage.clock.now)
    screen = app.get("/mine/bet/1")

    app.submit(screen.select_one("#settle"), ending="won", paid="500")

    assert not screen.select("#correct") and book(stage)[0].payout == 500_00
    assert "V75 · Granåsen · 128 rows" in text_of(app.get("/mine"))
    assert "ATG 1" in text_of(app.get("/mine", view="bookmaker").table)
