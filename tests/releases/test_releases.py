"""The database of every release, this one included, opens whole."""

import json
import lzma
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

import msgspec
import pytest

from betting.bets.outcomes import Ending, Outcome, Void
from betting.bets.own_bets import ByHand
from betting.bets.wagers import PoolSystem
from betting.notices import Scratched
from betting.pools.facts import Card, RoundResult
from betting.prices.quotes import Prices
from betting.records.proof.findings import Doubt
from betting.records.proof.verifying import verify
from betting.tips.journal import Published
from bot import commands  # noqa: F401
from bot.core import routing
from bot.core.routing import CommandContext, pressed
from bot.views.notes import note_lines
from jobs.publishing.publish import publish
from jobs.settle import settle
from jobs.upkeep.check import check
from jobs.upkeep.operator_alerts import alert_operators
from services.wording.trotting import systems
from storage.chats import outbox, system_shares
from storage.chats.outbox import News
from storage.db.database import Database
from storage.db.sqlite import sqlite3
from storage.events import facts
from storage.events.horse_starts import last_starts
from storage.money import bets, own_bets, wagers
from storage.status import source_states
from storage.tips import journal, open_tips
from storage.upkeep import restore
from tests.kit.builders import utc
from tests.kit.chains import as_live, lines_of
from tests.kit.sports import in_editions
from tests.kit.subscribers import deliver, join
from tests.releases.make import END
from tipster.settings import SPORTS
from tipster.simulation import Simulation

DUMPS = sorted(Path(__file__).parent.glob("*.sql.xz"))
# What a user would miss, in queries that every release answers.
KEPT = [
    "SELECT * FROM ledger",
    "SELECT * FROM bet",
    "SELECT id, chat_id, opened_at FROM bankroll",
    "SELECT * FROM chat",
    "SELECT chat_id, strategy FROM follow ORDER BY 1, 2",
    "SELECT id, strategy, wager_id FROM tip ORDER BY id",
    "SELECT id, start, json_extract(outcome, '$.ratio', '$.clv'), json_extract(body, '$.edge') FROM wager",
    "SELECT id, event_id, kind, known_at, body FROM fact WHERE kind != 'prices' ORDER BY id",
]
# The second release's dump has none of these.
OWN_ROWS = [
    "INSERT INTO own_bet VALUES (1, 1, {wager}, '', 5000, '2026-04-24 12:00:00.000000', NULL, NULL)",
    "INSERT INTO system_share VALUES (1, 1, 77, 'A player', 2)",
    "INSERT INTO team_follow VALUES (1, 'football', 'Ashwick', '2026-04-24 12:00:00.000000')",
]


def ask(home, query):
    with closing(sqlite3.connect(home / "tipster.db")) as connection, connection:
        return connection.execute(query).fetchall()


def unpack(release, home):
    with closing(sqlite3.connect(home / "tipster.db")) as connection:
        connection.executescript(lzma.decompress((Path(__file__).parent / release).read_bytes()).decode())


def test_this_release_has_left_its_database():
    assert f"{version('tipster')}.sql.xz" in [dump.name for dump in DUMPS], "run `make fixture`"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_a_release_s_database_is_read_whole_and_goes_on_working(dump, tmp_path, every_sport, caplog):
    unpack(dump.name, tmp_path)
    before = [ask(tmp_path, query) for query in KEPT]
    world = Simulation(tmp_path, list(every_sport.values()), END)

    assert check(world.job_context) == []  # which reads every fact, quote, wager, entry and setting
    with world.database.read() as session:
        settled = {tip.strategy.partition("/")[0] for tip in journal.record(session) if tip.outcome}
        assert settled == every_sport.keys()
        assert {held.bet.outcome is None for held in bets.of_chat(session, 1)} == {True, False}
    for sport in every_sport.values():
        settle(world.job_context, sport)
        publish(world.job_context, sport)
    alert_operators(world.job_context)
    assert verify(as_live(lines_of(world))).doubts.lines.keys() <= {Doubt.BEFORE_CHAIN, Doubt.NEW_CLOSE}
    # Today's rule may find more tips, whose rows come after the old ones.
    assert [ask(tmp_path, query)[: len(rows)] for query, rows in zip(KEPT, before, strict=True)] == before
    assert [chat for chat, text in deliver(world.bot_context) if "A notice that is still to be sent" in text] == [1]
    for command in ("/tips", "/bets", "/export", "/record", "/settings"):
        assert routing.typed(command).answer(routing.CommandContext(world.bot_context, 1, 1)).paragraphs
    assert [record.message for record in caplog.records if record.exc_info] == []
    world.database.close()


def test_the_second_release_keeps_its_chain_and_its_users_own_rows_and_pushes_nothing_again(tmp_path):
    unpack("0.2.0.sql.xz", tmp_path)
    ((wager,),) = ask(tmp_path, "SELECT max(id) FROM wager WHERE sport = 'trotting'")
    for row in OWN_ROWS:
        ask(tmp_path, row.format(wager=wager))
    tables = "chain", "own_bet", "system_share", "team_follow", "alias"
    columns = {  # of the tables that have gained some since
        "own_bet": "id, chat_id, wager_id, bookmaker, stake, placed_at, profit, reported",
        "system_share": "id, own_bet_id, user_id, name, shares",
    }
    queries = [f"SELECT {columns.get(table, '*')} FROM {table}" for table in tables]
    before = [ask(tmp_path, query) for query in queries]
    football = in_editions(leagues=("E0",))["football"]
    world = Simulation(tmp_path, [replace(football, strategies=football.strategies[:3], minimum_history=1)], END)
    with world.database.read() as session:
        waiting = [held.bet.id for held in bets.unsettled(session, 1) if held.bet.strategy.startswith("football")]

    assert [ask(tmp_path, query) for query in queries] == before and all(before)
    ((last_bet, last_tip),) = ask(tmp_path, "SELECT max(id), (SELECT max(id) FROM tip) FROM bet")
    world.at(END + timedelta(minutes=1))
    with world.database.write() as session:
        outbox.post(session, [1, 2], News.TIPS, END)
    pushed = [text for _, text in deliver(world.bot_context) if "stake" in text]
    booked = [tip for (tip,) in ask(tmp_path, f"SELECT tip_id FROM bet WHERE id > {last_bet}")]
    assert len(pushed) == len(booked) and all(tip > last_tip for tip in booked)  # today's rule may find more

    world.at(END + timedelta(days=4))
    with world.database.read() as session:
        outcomes = [held.bet.outcome for held in bets.of_chat(session, 1) if held.bet.id in waiting]
    assert waiting and all(outcome and not outcome.void for outcome in outcomes)
    assert ask(tmp_path, "SELECT * FROM chain")[: len(before[0])] == before[0]
    world.database.close()


def test_the_second_release_s_rounds_give_their_horses_starts(tmp_path):
    unpack("0.2.0.sql.xz", tmp_path)

    with closing(Database(tmp_path / "tipster.db")) as database, database.read() as session:
        last = [event for event in facts.events(session, "trotting", END) if event.ended][-1]
        race, finish = last.get(Card).races[0], last.get(RoundResult).legs[0]
        run = finish.runs[0]
        horse = next(starter.horse for starter in race.starters if starter.number == run.number)
        latest = last_starts(session, [horse], END.date() + timedelta(1))[horse][0]

    assert latest == (last.day, race.track, race.distance, race.volte, True, run.place, run.time, False, run.odds)


@pytest.fixture
def first_release(tmp_path):
    unpack("0.1.0.sql.xz", tmp_path)
    return tmp_path


def test_the_first_release_s_prices_become_quotes_as_of_the_same_instants(first_release):
    prices = ask(first_release, "SELECT sport, event_id, origin, known_at, body FROM fact WHERE kind = 'prices'")
    with closing(Database(first_release / "tipster.db")) as database, database.read() as session:
        histories = {each.id: each for sport in SPORTS for each in facts.histories(session, sport)}

    for _, event, origin, known_at, body in prices:
        at = utc(known_at)
        quotes = [each for each in histories[event].quotes if each.origin == origin and each.known_at <= at][-1]
        assert {book for book in quotes.books if book.odds} == set(msgspec.json.decode(body, type=Prices).books)
    assert {sport for sport, *_ in prices} == {"football", "nba", "afl"}


def test_the_first_release_s_tips_keep_their_stakes_and_words_and_its_results_their_figures(first_release):
    tips = ask(first_release, "SELECT id, published_at, stake, note, preface FROM tip ORDER BY id")
    results = ask(first_release, "SELECT id, outcome FROM wager WHERE outcome IS NOT NULL")
    with closing(Database(first_release / "tipster.db")) as database, database.read() as session:
        published = [line for line in journal.lines(session) if isinstance(line.entry, Published)]
        terms = {bet.id: bet.wager for bet in journal.record(session)}
        settled = {number: each for sport in SPORTS for number, each in wagers.settled(session, sport).items()}

    def words(notes, tip):
        return "\n".join(note_lines(notes, terms[tip]))

    assert [(n, utc(at), *rest) for n, at, *rest in tips] == [
        (line.tip, line.at, line.entry.stake, words(line.entry.notes, line.tip), words(line.entry.preface, line.tip))
        for line in published
    ]
    assert any(note for *_, note, _ in tips) and any(preface for *_, preface in tips)
    for number, body in results:
        old, (wager, outcome) = json.loads(body), settled[number]
        figures = [
            "-".join(map(str, leg.score)) if leg.score else "/".join(map(str, leg.winners)) for leg in outcome.legs
        ]
        assert figures == [score for score, _ in old["legs"]]
        if isinstance(wager, PoolSystem):
            assert [line.strip() for line in systems.details(wager, outcome)[1:]] == old["remark"].splitlines()


def test_the_first_release_s_open_tips_are_not_pushed_again_and_their_bets_settle(first_release):
    football = in_editions(leagues=("E0",))["football"]
    world = Simulation(first_release, [replace(football, strategies=football.strategies[:3], minimum_history=1)], END)
    with world.database.read() as session:
        old_tips = {tip.id for tip in open_tips.read(session)}
        waiting = [held.bet.id for held in bets.unsettled(session, 1) if held.bet.strategy.startswith("football")]
    join(world.bot_context, 9)
    world.at(END + timedelta(minutes=1))
    with world.database.write() as session:
        outbox.post(session, [1, 2], News.TIPS, END)
    pushed = deliver(world.bot_context)

    assert [chat for chat, text in pushed if "stake" in text and chat != 9] == []
    with world.database.read() as session:
        assert old_tips >= {held.tip for held in bets.unsettled(session, 9)} != set()
    details = pressed("tips:slip:1").answer(CommandContext(world.bot_context, 9, 9)).paragraphs
    assert "Votes: " in str(details) and "oracles are consulted" in str(details)

    world.at(END + timedelta(days=4))

    with world.database.read() as session:
        outcomes = [held.bet.outcome for held in bets.of_chat(session, 1) if held.bet.id in waiting]
    assert waiting and all(outcome and not outcome.void for outcome in outcomes)
    assert check(world.job_context) == []
    world.database.close()


def test_what_the_first_release_s_fixture_lacks_is_carried_over_too(first_release, every_sport):
    kept = {
        "report": {
            "origin": "the-odds-api", "standing": 0, "competition": "E0", "home": "Ashwick FC", "away": "Dunmere",
            "day": "2026-04-26", "facts": [],
        },
        "facts": [["prices", {"books": [["Coral", "1x2", None, [2.0, 3.4, 3.8]]]}, "2026-04-24T12:00:00Z"]],
    }  # fmt: skip
    marks = {
        "aside/football/2026-04-26/the-odds-api/Ashwick FC/Dunmere/prices": json.dumps(kept),
        "gap/2026-04-01T03:00:00+00:00": "2026-04-02T09:00:00+00:00",
        "memo/the-odds-api/note": "480 of 500 credits left",
        "watch": '{"broken": ["atg"], "backfill": ["2026-04-16T08:10:00Z", "nba 1 of 9 pages"], "crowd": null}',
    }
    moved = """'{"ratio": [1, 1], "legs": [["not played", 1]], "void": true}'"""
    for name, value in marks.items():
        ask(first_release, f"INSERT OR REPLACE INTO mark VALUES ('{name}', '{value}')")
    ask(
        first_release, "INSERT INTO alert VALUES (1, 'V75 Granåsen, leg 2: 7 Fjord is scratched.\nReserve 3 Sky takes')"
    )
    ask(first_release, f"UPDATE wager SET outcome = {moved} WHERE id = 1")
    world = Simulation(first_release, [every_sport["football"]], END)

    with world.database.write() as session:
        assert journal.gaps(session) == [(utc("2026-04-01T03:00"), utc("2026-04-02T09:00"))]
        assert source_states.memo(session, "the-odds-api") == {"note": "480 of 500 credits left"}
        assert not wagers.is_new_alert(session, 1, Scratched("V75", "Granåsen", 2, 7, "Fjord", 3, "Sky").key)
        assert journal.record(session)[0].outcome == Outcome.voided(1, Void.NOT_PLAYED)
        assert list(restore.ERASED.all(session).values()) == [True]
    alert_operators(world.job_context)
    world.database.close()


def test_an_edge_under_1_percent_that_had_no_effect_brings_no_more_tips(tmp_path):
    unpack("0.2.0.sql.xz", tmp_path)
    ask(tmp_path, "UPDATE chat SET preferences = json_set(preferences, '$.min_edge', iif(id = 1, 0.005, 0.03))")

    Database(tmp_path / "tipster.db").close()

    assert ask(tmp_path, "SELECT json_extract(preferences, '$.min_edge') FROM chat WHERE id < 3") == [(0,), (0.03,)]


def test_the_second_release_s_shares_keep_their_costs_and_payouts(tmp_path):
    unpack("0.2.0.sql.xz", tmp_path)
    ((wager,),) = ask(tmp_path, "SELECT min(id) FROM wager WHERE sport = 'trotting'")
    ask(tmp_path, OWN_ROWS[0].format(wager=wager))
    ask(tmp_path, "INSERT INTO system_share VALUES (1, 1, 7, 'A', 1), (2, 1, NULL, '', 4), (3, 1, 9, 'C', 1)")

    with closing(Database(tmp_path / "tipster.db")) as database, database.write() as session:
        own = own_bets.settle_by_hand(session, own_bets.find(session, 1, 1), ByHand(Ending.WON, 100_01))
        syndicate = system_shares.syndicate(session, own.bet)

    assert [member.cost for member in syndicate.members] == [8_34, 33_33, 8_33] and syndicate.unsold == 0
    assert syndicate.payouts == [16_67, 66_67, 16_67, 0]


def test_the_second_release_s_wagers_keep_their_digests_so_their_buttons_work_and_none_is_booked_again(tmp_path):
    unpack("0.2.0.sql.xz", tmp_path)

    with closing(Database(tmp_path / "tipster.db")) as database, database.write() as session:
        rows = ask(tmp_path, "SELECT id, digest, body, outcome IS NOT NULL FROM wager WHERE sport = 'trotting'")
        for number, digest, body, is_settled in rows:
            system = wagers.wager_of(body)
            assert (wagers.digest_of(system), wagers.is_settled(session, system)) == (digest, is_settled)
            assert wagers.intern(session, "trotting", system) == number
    assert rows
