"""`tipster doctor`, against the simulated publishers behind a mirror."""

import json
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from typer.testing import CliRunner

import tipster.cli.doctor  # noqa: F401 - it adds the command
from betting.errors import UserError
from sources.fetching.http import Client
from sources.fetching.trial import try_source
from sources.simulated import SITES
from tests.kit.bot_api import TOKEN, BotApi
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.collecting import Pages, page
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.servers import mirror_of, serving
from tipster.cli.app import app
from tipster.settings import SOURCES


class World:
    """`instead` holds answers by a part of their address."""

    def __init__(self, folder):
        self.folder, self.telegram, self.asked, self.instead = folder, BotApi(), [], {}
        games = [Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)]
        self.odds = OddsService(lambda: FRIDAY, games, others=mirror_of(SITES, lambda: FRIDAY))

    def answer(self, asked):
        if asked.path.startswith("/bot"):
            return self.telegram.answer(asked)
        self.asked.append(asked.path)
        replaced = [answer for part, answer in self.instead.items() if part in asked.path]
        return replaced[0] if replaced else self.odds.answer(asked)

    def doctor(self, *words, **settings):
        """The result, and each line by its name."""
        with serving(self.answer) as url:
            given = {"mirror": url, "telegram_url": url, "leagues": "E0", "contact": "me@example.org"} | settings
            env = {f"TIPSTER_{name.upper()}": value for name, value in given.items()}
            command = ["--home", str(self.folder / "home"), "--now", FRIDAY.isoformat(), "doctor", *words]
            done = CliRunner().invoke(app, command, env=env)
        return done, {line[2:].partition(":")[0]: line for line in done.stdout.splitlines()}


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where no `.env` lies
    return World(tmp_path)


def test_on_no_home_it_tries_every_source_and_pays_stores_and_polls_nothing(world):
    done, lines = world.doctor(telegram_token=TOKEN, odds_api_key=KEY, kambi="ubse", sources_off="sbr")

    assert done.exit_code == 0
    working = {name.split()[0].partition("/")[0] for name, line in lines.items() if line.startswith("✅")}
    assert working == {"SQLite", "Telegram", *SOURCES} - {"sbr"}
    assert "@TestTipsterBot" in lines["Telegram"] and world.telegram.calls == ["getMe"]
    assert "500 of 500 credits left" in lines["the-odds-api (football)"] and not world.odds.paid
    assert lines["the-odds-api (nba)"].startswith("💤")
    repeated = {path.rpartition("/")[2] for path in world.asked if world.asked.count(path) > 1}
    assert repeated == {"sports", "books"} and len(world.asked) <= 2 * len(lines)  # Polymarket's, once for each sport
    assert "with prices" in lines["polymarket (football)"]
    assert list(world.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((302, b""), "HTTP 302 Found. Check that TIPSTER_MIRROR"),
        ((503, b""), "HTTP 503"),
        ((429, b""), "fewer requests"),
        ((200, b"<html>"), "name another host in TIPSTER_ATG_HOST"),
    ],
)
def test_a_failing_source_gets_its_cause_and_mend_and_no_page_is_asked_for_twice(world, answer, words):
    world.instead["atg.se"] = answer
    done, lines = world.doctor(sports="trotting")

    assert done.exit_code == 1 and words in lines["atg (trotting)"]
    assert len(set(world.asked)) == len(world.asked)


def test_feeds_are_asked_even_when_no_source_lists_a_fixture(world):
    world.instead = {"football-data": (404, b""), "espn": (403, b""), "kambi": (400, b"")}
    _, lines = world.doctor(sports="football", kambi="usbe")

    assert lines["polymarket (football)"].startswith("✅")
    assert "check TIPSTER_KAMBI" in lines["kambi (football)"]
    assert "TIPSTER_ESPN_HOST" in lines["espn-soccer (football)"]


def test_each_id_that_is_a_guess_is_tried_by_itself_and_a_wrong_one_is_no_failure(world):
    world.instead["eng.fa"] = 400, b""

    done, lines = world.doctor(sports="football", leagues="E0,UCL,FAC", telegram_token=TOKEN)

    tried = lines["espn-soccer (football, unconfirmed ids)"]
    assert done.exit_code == 0 and "does not know FAC" in tried and "UCL" in tried and "E0" not in tried


def test_a_source_that_lacks_a_setting_says_so_and_is_not_asked(world):
    done, lines = world.doctor(sports="afl", contact="", sources_off="afl-workbook")

    assert done.exit_code == 1 and "the AFL lacks TIPSTER_CONTACT" in lines["squiggle (afl)"]
    assert world.asked and not any("squiggle" in path for path in world.asked)


def test_saved_answers_are_raw_but_for_secrets_and_refusals_are_among_them(world):
    world.instead["WMCTok"] = 200, json.dumps({"token": "a-session-token"}).encode()
    settings = {"sports": "afl", "sources_off": "afl-workbook,squiggle"}
    done, lines = world.doctor("--save", "kept", telegram_token="77:wrong", odds_api_key="a-wrong-key", **settings)
    kept = {path.name: path.read_text() for path in (world.folder / "kept").iterdir()}

    assert "TIPSTER_TELEGRAM_TOKEN" in lines["Telegram"] and "TIPSTER_ODDS_API_KEY" in lines["the-odds-api (afl)"]
    assert kept["afl-com-au-afl-1.raw"] == '{"token": "[secret]"}'
    assert "INVALID_KEY" in kept["the-odds-api-afl-1.raw"] and "apiKey=[secret]" in kept["the-odds-api-afl-1.raw"]
    assert "telegram-1.raw: HTTP 401" in kept["doctor.txt"]
    everything = done.output + "".join(kept.values())
    assert not any(secret in everything for secret in ("77:wrong", "a-wrong-key", "a-session-token"))


def test_a_replay_without_a_mirror_asks_nobody(world):
    done, _ = world.doctor(mirror="", telegram_token=TOKEN)

    assert isinstance(done.exception, UserError) and not world.telegram.calls


def test_a_paid_request_is_passed_over_whatever_source_plans_it():
    class Costly(Pages):
        def plan(self, context):
            return [replace(request, is_paid="dear" in request.url) for request in super().plan(context)]

    answer = httpx.MockTransport(lambda request: httpx.Response(200, content=page()))
    with closing(Client(transport=answer)) as client:
        trial = try_source(Costly(upcoming=["dear", "free"]), client, [], [], FRIDAY)

    assert trial.asked == ["https://almanac.invalid/free"]
