from tests.bot.commands.test_own_bets import book
from tests.kit.app import text_of
from tests.kit.stage import VALUE


def test_a_value_tip_is_recorded_at_its_price_or_a_typed_one_and_undone(stage, app):
    stage.fixture("<Ashwick>", odds=VALUE)
    stage.publish()
    screen = app.get("/value")
    assert "<Ashwick> 2.10 · Bet365" in text_of(screen)

    app.submit(screen.article.form, stake="25.00")
    assert "no price" in app.submit(screen.article.form, stake="10", odds="0.5").text
    answer = app.submit(screen.article.form, stake="1 500", odds="2,05")

    assert [(bet.wager.odds, bet.stake) for bet in book(stage)] == [(2.1, 25_00), (2.05, 1500_00)]
    stamp = answer.text.split('name="stamp" value="')[1].split('"')[0]
    app.post("/value/undo", bet=2, stamp=stamp, undone="yes")
    assert len(book(stage)) == 1


def test_filters_narrow_the_list(stage, app):
    stage.fixture(odds=VALUE)
    stage.publish()

    assert app.get("/value", league="E0", bookmaker="Bet365").article
    for narrower in ({"bookmaker": "Coral"}, {"day": "today"}, {"league": "D1"}):
        assert "passes these filters" in text_of(app.get("/value", **narrower))


def test_a_setting_is_chosen_or_typed_and_the_screen_follows_the_language(stage, app):
    screen = app.get("/settings")

    app.submit(screen.select_one("#option-zone"), typed="oslo")
    refused = app.submit(screen.select_one("#option-bankroll"), typed="5")
    app.submit(screen.select_one("#follow"), strategy="football/value")
    swedish = app.submit(screen.select_one("#option-language"), chosen="sv")

    assert refused.status_code == 422 and "Inställningar" in swedish.text
    assert stage.chat().preferences.zone == "Europe/Oslo" and "football/daily" not in stage.chat().follows
    assert "football/value" in stage.chat().follows


def test_bookmakers_and_leagues_are_ticked_in_lists(stage, app):
    app.submit(app.get("/settings/bookmakers").form, bookmaker=["Coral", "No such"])
    app.submit(app.get("/settings/leagues").form, league="E0")

    mine = stage.chat().preferences
    assert mine.bookmakers == ("Coral",) and set(stage.bot_context.competitions) - set(mine.muted) == {"E0"}


def test_a_bet_on_no_match_is_out_of_date(stage, app):
    stage.fixture(odds=VALUE)
    stage.publish()

    answer = app.submit(app.get("/value").select_one("article form"), stake="10", event="0")

    assert answer.status_code == 422 and "out of date" in answer.text
