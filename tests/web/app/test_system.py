from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup

from betting.pools import atg_file_reader
from tests.kit.app import app_running, text_of
from tests.kit.bot_api import TOKEN, BotApi, Refusal
from tests.kit.race_day import GROUP, ROUND
from tests.kit.servers import serving
from web.app.routing import Telegram

FRAME = [f"{leg}:{number}" for leg in range(1, 8) for number in (1, 2)]


@pytest.fixture
def api():
    return BotApi()


@pytest.fixture
def app(day, api):
    with serving(api.answer) as url, app_running(day.bot_context, Telegram(TOKEN, url)) as running:
        yield running


def changed(app, screen=None, **fields):
    """Send the grid's form with these fields changed, and return the screen that answers."""
    answer = app.submit((screen or app.get("/system")).select_one("#coupon"), **fields)
    assert answer.status_code == 200, answer.text
    return BeautifulSoup(answer.text, "html.parser")


def total(screen):
    return text_of(screen.select_one("#total"))


def saved(app, **fields):
    return app.post(changed(app, **fields).select_one("#total button")["formaction"])


def test_rows_and_cost_follow_the_picks_and_the_chat_has_the_same_system(day, app):
    assert "128 rows · 64.00 kr" in total(changed(app, horse=FRAME))
    assert "192 rows · 96.00 kr" in total(changed(app, horse=[*FRAME, "3:5"]))
    assert "3: 1, 2, 5" in day.text("/v75 96")
    assert "128 rows × 2 · 128.00 kr" in total(changed(app, horse=FRAME, times="2", budget="200"))


def test_a_frame_over_the_budget_is_counted_at_once_and_built_when_asked(app):
    counted = changed(app, horse=FRAME, budget="20")
    assert "40 rows · 20.00 kr Frame: 128" in total(counted) and "Your picks cost 64.00 kr" in text_of(counted)
    assert not counted.select("#total [formaction]")

    assert "128 → 40 rows" in text_of(changed(app, do="build"))
    assert app.get("/system").select("#total [formaction]")


def test_ranks_keys_reserves_and_conditions_are_set_and_sending_twice_changes_nothing(day, app):
    for mark, horses in {"B": ["1:1", "1:2"], "key1": ["2:1", "3:1"], "exclude": ["4:1"], "reserve": ["1:5"]}.items():
        screen = changed(app, next=mark)
        assert changed(app, screen, horse=horses) == changed(app, screen, horse=horses)
    changed(app, horse=["1:5", "1:3"], **{"least-B": "1", "most-key1": "1", "least-dividend": "1 000"}, mark="reserve")

    said = day.text("/v75 100")
    for part in ("Locked: 1:1,2", "Excluded: 4:1", "reserves: 1:5,3", "(2:1 3:1): exactly 1", "B horses: at least 1"):
        assert part in said
    assert "Least dividend: 1,000 kr" in said
    assert "Loosen or remove" in text_of(changed(app, do="build", **{"least-A": "7"}))
    assert not changed(app, do="clear").select(".picked")


def test_a_legs_card_changes_only_that_leg_and_a_frame_can_be_pasted(app):
    grid = changed(app, do="type", typed=" / ".join(["1,2"] * 7))
    card = app.get(grid.select_one("#leg-3")["href"])

    assert len(card.select("article")) == len(ROUND.fields[2]) and "Win odds" in text_of(card)
    assert "64 rows" in total(changed(app, card, horse="3:4"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"budget": "lots"}, "no amount"),
        ({"budget": "200000"}, "largest budget"),
        ({"horse": "1:19"}, "does not run"),
        ({"horse": "9:1", "mark": "A"}, "no leg 9"),
        ({"horse": "0:1", "mark": "key1"}, "no leg 0"),
        ({"mark": "key7", "horse": "1:1"}, "out of date"),
        ({"least-A": "x"}, "no whole number"),
        ({"least-A": "3", "most-A": "2"}, "cannot be below"),
        ({"times": "7"}, "multiplier in V75"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(app, fields, cause):
    before = changed(app, horse=FRAME)
    refused = app.submit(before.select_one("#coupon"), **fields)

    assert refused.status_code == 422 and cause in refused.text
    assert app.get("/system") == before


def test_a_saved_system_is_named_filed_recorded_and_followed_leg_by_leg(day, app):
    version = saved(app, horse=FRAME)
    app.submit(version.select_one("#name"), do="name", name="<Ours>")
    app.submit(version.select_one("#play"), do="bet")
    (coupon,) = atg_file_reader.read(app.download(version.select_one("[data-download]")["href"]).content)[1]
    grid, address = app.get("/system"), version.div["data-address"]

    assert coupon.picks == ((1, 2),) * 7
    assert "<Ours> · Your bet #1" in text_of(app.get(address.rpartition("/")[0]))
    day.subscribe(8)
    assert app.ask("GET", address, user=8).status_code == app.ask("POST", address, user=8).status_code == 422

    day.after_leg(2)
    assert "after leg 2 of 7" in text_of(app.get("/system")) and "after leg 2" in text_of(changed(app, grid))
    assert app.get(grid.select_one("#leg-3")["href"]).article and not app.get(address).select("[data-download]")


def test_a_member_posts_once_an_admin_records_and_a_member_takes_shares(day, app, api):
    groups = app.get(saved(app, horse=FRAME).select_one("[href*=groups]")["href"])
    assert "<Club 50>" in text_of(groups)

    posted = BeautifulSoup(app.submit(groups.form, group=GROUP).text, "html.parser")
    assert "has these rows already" in app.submit(groups.form, group=GROUP).text
    day.deliver()
    assert [batch.chat for batch, text in day.pushed if "has posted" in text and "128 rows" in text] == [GROUP]

    assert "admins" in app.submit(posted.select_one("#play"), do="bet").text
    api.statuses[7] = "administrator"
    app.submit(posted.select_one("#play"), do="bet")
    api.statuses[7] = "member"
    app.submit(app.get(posted.div["data-address"]).select_one("#shares form"), do="shares", shares="2")
    assert "<A & B> · 2 shares" in day.text("/shares", GROUP)


@pytest.mark.parametrize("why", ["left", "kicked", "restricted", "channel", "stopped", "unreachable"])
def test_nobody_but_a_member_reaches_a_groups_systems(day, app, api, why):
    groups = app.get(saved(app, horse=FRAME).select_one("[href*=groups]")["href"])
    posted = BeautifulSoup(app.submit(groups.form, group=GROUP).text, "html.parser")
    address, file = posted.div["data-address"], posted.select_one("[data-download]")["href"]
    if why == "channel":
        api.channels.add(GROUP)
    elif why == "stopped":
        day.ask("/stop", GROUP)
    elif why == "unreachable":
        api.refusals["getChatMember"] = Refusal(502, "Bad Gateway")
    else:
        api.statuses[7] = why

    answers = [
        app.ask("GET", address),
        app.ask("POST", address),
        app.ask("POST", f"/download?{urlencode({'path': file})}"),
    ]
    answers += [app.ask("GET", groups.form.a["href"]), app.submit(groups.form, group=GROUP)]
    cause = "Telegram cannot be asked" if why == "unreachable" else "not a group of yours"
    assert all(answer.status_code == 422 and cause in answer.text for answer in answers)


def test_another_users_chat_is_no_group(day, app):
    day.subscribe(8)
    path = app.get("/system").div["data-address"]

    assert "not a group of yours" in app.ask("GET", f"{path}/saved", user=8, group=7).text


def test_an_open_grid_keeps_what_is_typed_in_the_chat_meanwhile(day, app):
    grid = changed(app, horse=["1:1", "1:2"])
    day.ask("/v75 300 lock 2:3 A 1-5")

    after = changed(app, grid, horse=["1:1", "3:1"])

    assert [box["value"] for box in after.select(".picked input")] == ["1:1", "2:3", "3:1"]
    assert [after.select_one(f"[name={name}]")["value"] for name in ("budget", "most-A")] == ["300", "5"]


def test_opening_an_address_builds_no_reduced_system(app):
    changed(app, horse=FRAME, budget="20")

    assert not app.get("/system", do="build").select("#total [formaction]")


def test_nobody_has_telegram_asked_about_their_groups_without_end(app):
    path = app.get("/system").div["data-address"]

    assert [app.ask("GET", f"{path}/groups").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
