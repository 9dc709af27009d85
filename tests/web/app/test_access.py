"""Whom the app lets in, and what a stranger or another site can make it do."""

import logging
import re
from datetime import timedelta

import pytest

from betting.errors import UserError
from services import membership, sign_in
from services.access import Caller
from tests.kit.app import app_running, init_data
from web.app.routing import DOWNLOADS, SCREENS, File, Telegram

OURS = {"x-tipster": "1"}


def status(app, signed, path="/value"):
    return app.http.get(path, headers={"authorization": f"tma {signed}"}).status_code


def sign_browser_in(app):
    token = sign_in.link(Caller(app.bot_context, 7, 7)).partition("#signin=")[2]
    return token, app.http.post("/signin", data={"token": token}, headers=OURS)


def test_only_a_subscriber_with_a_fresh_signature_of_this_bot_gets_in(stage, app):
    now = stage.clock.now
    refused = [
        "hash=",
        "hash=%C3%A5",
        init_data(8, now).replace("%3A+8", "%3A+7"),
        init_data(7, now, "1:another"),
        init_data(7, now - timedelta(hours=25)),
        init_data(7, now + timedelta(hours=1)),
    ]

    assert [status(app, signed) for signed in refused] == [401] * len(refused)
    assert (status(app, init_data(7, now - timedelta(hours=23))), status(app, init_data(8, now))) == (200, 403)
    stage.ask("/stop")
    assert status(app, init_data(7, now)) == 403


def test_with_no_token_no_signature_counts(stage):
    stage.subscribe()
    with app_running(stage.bot_context, Telegram()) as app:
        assert status(app, init_data(7, stage.clock.now, token="")) == 401


def test_every_screen_refuses_a_stranger_and_every_answer_has_the_policy(app):
    answers = [app.http.request(method, re.sub(r"{.*?}", "1", path), headers=OURS) for method, path in SCREENS]

    assert {answer.status_code for answer in answers} == {401}
    for answer in (*answers, app.http.get("/"), app.http.get("/nothing")):
        assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_a_link_signs_one_browser_in_within_minutes_until_the_chat_is_forgotten(stage, app):
    token, answer = sign_browser_in(app)

    assert "HttpOnly" in answer.headers["set-cookie"] and "SameSite=strict" in answer.headers["set-cookie"]
    assert app.http.get("/value").status_code == 200
    assert app.http.post("/signin", data={"token": token}, headers=OURS).status_code == 401
    late = sign_in.link(Caller(app.bot_context, 7, 7)).partition("=")[2]
    stage.clock.now += timedelta(minutes=11)
    assert app.http.post("/signin", data={"token": late}, headers=OURS).status_code == 401

    membership.forget(Caller(stage.bot_context, 7, 7), int(stage.clock.now.timestamp()))
    stage.subscribe()
    assert app.http.get("/value").status_code == 401


def test_signing_out_ends_the_cookie_at_the_server_too(app):
    cookie = sign_browser_in(app)[1].cookies["tipster"]

    app.http.post("/signout", headers=OURS)

    assert app.http.get("/value", headers={"cookie": f"tipster={cookie}"}).status_code == 401


def test_a_group_gets_no_link(stage):
    with pytest.raises(UserError, match="private chat"):
        sign_in.link(Caller(stage.bot_context, -5, 7))


@pytest.mark.parametrize("headers", [{}, OURS | {"sec-fetch-site": "cross-site"}])
def test_another_site_cannot_make_a_signed_in_browser_change_anything(stage, app, headers):
    sign_browser_in(app)

    answer = app.http.post("/settings/option/language", data={"chosen": "sv"}, headers=headers)
    preflight = app.http.options("/settings/option/language", headers={"origin": "https://example.org"})

    assert answer.status_code == 403 and stage.chat().preferences.language == "en"
    assert "access-control-allow-origin" not in preflight.headers


def test_a_page_on_a_neighbouring_host_cannot_even_open_a_screen(app):
    sign_browser_in(app)

    assert app.http.get("/value", headers={"sec-fetch-site": "same-site"}).status_code == 403


def test_what_a_browser_has_kept_is_refused_after_forget(stage, app):
    def change_as_kept():
        sign_browser_in(app)
        return app.http.post("/settings/option/language", data={"chosen": "sv"}, headers=OURS | {"x-owner": owner})

    owner = app.ask("GET", "/value").headers["x-owner"]
    assert change_as_kept().status_code == 200
    membership.forget(Caller(stage.bot_context, 7, 7), int(stage.clock.now.timestamp()))
    stage.clock.now += timedelta(seconds=1)
    stage.subscribe()

    assert change_as_kept().status_code == 409 and stage.chat().preferences.language == "en"


def test_size_and_rate_are_bounded_for_one_chat_alone(stage, app):
    stage.subscribe(8)
    assert app.ask("POST", "/settings/follow", strategy="x" * 40_000).status_code == 413

    answers = [app.ask("POST", "/download").status_code for _ in range(101)]

    assert (answers[0], answers[-1]) == (422, 429) and app.ask("GET", "/value", user=8).status_code == 200


def test_a_download_s_link_lasts_minutes_gives_only_its_file_and_reaches_no_log(stage, app, monkeypatch, caplog):
    monkeypatch.setitem(
        DOWNLOADS, "/test", lambda caller, form: File("a.csv", f"{caller.chat_id} {form['n']}".encode())
    )
    with caplog.at_level(logging.INFO):
        file = app.download("/test?n=3")
    token = file.url.path.split("/")[2]

    assert (file.text, file.headers["content-disposition"]) == ("7 3", 'attachment; filename="a.csv"')
    assert not [record for record in caplog.records if token in record.getMessage() and record.name != "httpx"]
    assert app.http.get("/value", headers={"cookie": f"tipster={token}"}).status_code == 401
    assert app.http.post("/signin", data={"token": token}, headers=OURS).status_code == 401
    stage.clock.now += timedelta(minutes=11)
    assert app.http.get(file.url).status_code == 401
