"""Quotes, the journal and deliveries.

It reads and writes plain JSON, as the records' own classes will go on changing.
"""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby
from math import prod
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]

HOUR = 3600
# By origin: the shelf life in seconds, and whether it is polled. Any other is an archive.
FEEDS = {
    "football-data": (96 * HOUR, False),
    "football-data/fixtures": (96 * HOUR, False),
    "the-odds-api": (24 * HOUR, True),
    "espn": (7 * HOUR, True),
    "afl.com.au": (5 * HOUR, True),
}
VOID = {
    "moved": "moved",
    "already started": "started",
    "awarded": "awarded",
    "not played": "not-played",
    "not run": "not-played",
    "cancelled": "cancelled",
}


def upgrade() -> None:
    _create_tables()
    _rank_facts()
    _move_prices_to_quotes()
    _recode_wagers()
    _write_journal()
    _write_deliveries()
    _recode_notices()
    _recode_state()

    # `blend` now follows from `form`, which says more than it did. Forecasts are a cache, and are made again.
    op.add_column("forecast", sa.Column("basis", sa.DateTime(), nullable=True))
    _run("DELETE FROM forecast WHERE kind = 'match' AND model IN ('blend', 'form')")
    # Read afresh, a list of fixtures withdraws the prices that it has dropped.
    _run("UPDATE page SET etag = '', modified = '', read_at = NULL WHERE url LIKE '%fixtures.csv'")
    op.add_column("event", sa.Column("merged_into", sa.Integer(), nullable=True))
    op.create_index("ix_leg_wager_id", "leg", ["wager_id"])
    op.drop_index("bet_once", "bet")
    op.create_index("bet_once", "bet", ["bankroll_id", "wager_id"], unique=True, sqlite_where=sa.text("payout IS NULL"))
    op.add_column("bankroll", sa.Column("opening", sa.Integer(), nullable=False, server_default="1000000"))


def _create_tables() -> None:
    def column(name: str, kind: Any, parent: str = "", **options: Any) -> sa.Column[Any]:
        keys = [sa.ForeignKey(parent, ondelete=options.pop("ondelete", None))] if parent else []
        return sa.Column(name, kind, *keys, **{"nullable": False, **options})

    op.rename_table("alias", "old_alias")
    op.create_table(
        "alias",
        column("sport", sa.String, primary_key=True),
        column("source", sa.String, primary_key=True),
        column("name", sa.String, primary_key=True),
        column("team", sa.String),
        column("learnt_at", sa.DateTime, nullable=True),
        column("undone", sa.Boolean),
    )
    _run("INSERT INTO alias SELECT sport, '', name, team, NULL, 0 FROM old_alias")
    op.drop_table("old_alias")
    op.create_table(
        "quote",
        column("id", sa.Integer, primary_key=True),
        column("event_id", sa.Integer, "event.id"),
        column("origin", sa.String),
        column("rank", sa.Integer),
        column("shelf_life", sa.Integer, nullable=True),
        column("polled", sa.Boolean),
        column("leads", sa.Boolean),
        column("known_at", sa.DateTime),
        column("seen_at", sa.DateTime),
        column("body", sa.String),
        column("has_history", sa.Boolean),
        sa.Index("quote_once", "event_id", "origin", unique=True),
    )
    op.create_table(
        "quote_change",
        column("id", sa.Integer, primary_key=True),
        column("quote_id", sa.Integer, "quote.id", index=True),
        column("known_at", sa.DateTime),
        column("seen_at", sa.DateTime),
        column("body", sa.String),
    )
    op.create_table(
        "changed_event",
        column("id", sa.Integer, primary_key=True),
        column("sport", sa.String),
        column("event_id", sa.Integer, "event.id"),
        column("at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "journal",
        column("id", sa.Integer, primary_key=True),
        column("at", sa.DateTime),
        column("tip_id", sa.Integer, "tip.id"),
        column("kind", sa.String),
        column("body", sa.String),
        sa.Index("journal_of_tip", "tip_id", "kind"),
        sa.Index("journal_when", "kind", "at"),
    )
    op.create_table(
        "chain",
        column("id", sa.Integer, primary_key=True),
        column("journal_id", sa.Integer, "journal.id", nullable=True, index=True),
        column("line", sa.String),
    )
    op.create_table(
        "open_tip",
        column("tip_id", sa.Integer, "tip.id", primary_key=True),
        column("revision", sa.Integer),
        column("body", sa.String),
    )
    op.create_table(
        "own_bet",
        column("id", sa.Integer, primary_key=True),
        column("chat_id", sa.Integer, "chat.id", index=True, ondelete="CASCADE"),
        column("wager_id", sa.Integer, "wager.id", index=True),
        column("bookmaker", sa.String),
        column("stake", sa.Integer),
        column("placed_at", sa.DateTime),
        column("profit", sa.Integer, nullable=True, index=True),
        column("reported", sa.Integer, nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "system_share",
        column("id", sa.Integer, primary_key=True),
        column("own_bet_id", sa.Integer, "own_bet.id", index=True, ondelete="CASCADE"),
        column("user_id", sa.Integer, nullable=True),
        column("name", sa.String),
        column("shares", sa.Integer),
    )
    op.create_table(
        "system_draft",
        column("chat_id", sa.Integer, "chat.id", primary_key=True, ondelete="CASCADE"),
        column("event_id", sa.Integer, primary_key=True),
        column("user_id", sa.Integer, primary_key=True),
        column("start", sa.DateTime, index=True),
        *(column(name, sa.String) for name in ("draft", "basis", "digest", "system")),
    )
    op.create_table(
        "round_message",
        column("chat_id", sa.Integer, "chat.id", primary_key=True, ondelete="CASCADE"),
        column("event_id", sa.Integer, primary_key=True),
        column("message_id", sa.Integer, nullable=True),
        column("shown", sa.String),
    )
    op.create_table(
        "team_follow",
        column("chat_id", sa.Integer, "chat.id", primary_key=True, ondelete="CASCADE"),
        column("sport", sa.String, primary_key=True),
        column("team", sa.String, primary_key=True, index=True),
        column("since", sa.DateTime),
    )
    op.create_table(
        "team_news",
        column("chat_id", sa.Integer, "chat.id", primary_key=True, ondelete="CASCADE"),
        column("event_id", sa.Integer, primary_key=True, index=True),
        column("subject", sa.String, primary_key=True),
        column("at", sa.DateTime),
    )
    op.create_table(
        "delivery",
        column("chat_id", sa.Integer, "chat.id", primary_key=True, ondelete="CASCADE"),
        column("tip_id", sa.Integer, "tip.id", primary_key=True, index=True),
        column("told_at", sa.DateTime),
        column("wager_id", sa.Integer, "wager.id", nullable=True, index=True),
        column("message_id", sa.Integer, nullable=True),
        column("gone", sa.Boolean),
        column("start", sa.DateTime, nullable=True),
        column("picks", sa.String, nullable=True),
    )


def _rank_facts() -> None:
    """The order that shifted timestamps gave is now stated."""
    _run("""UPDATE fact SET official = 100 * official + CASE
        WHEN origin = 'footywire' AND kind = 'closing' THEN 3
        WHEN origin = 'afl-workbook' THEN 2
        WHEN origin IN ('afltables', 'understat', 'nba-closing', 'espn') THEN 1
        ELSE 0 END""")
    with op.batch_alter_table("fact") as table:
        table.alter_column("official", new_column_name="rank", type_=sa.Integer())


def _move_prices_to_quotes() -> None:
    rows = _run("""SELECT event_id, origin, rank, known_at, min(dated, known_at), body FROM fact
        WHERE kind = 'prices' ORDER BY event_id, origin, known_at, id""")
    for number, ((event, origin), snapshots) in enumerate(groupby(rows, lambda row: tuple(row[:2])), 1):
        markets: dict[tuple[str, str], list[Any]] = {}  # the books of each bookmaker and market
        history = []
        for snapshot in snapshots:
            *_, rank, known_at, seen_at, body = snapshot
            listed: dict[tuple[str, str], list[Any]] = {}
            for book in json.loads(body)["books"]:
                listed.setdefault((book[0], book[1]), []).append(book)
            listed = {key: [[*key, None, []]] for key in markets} | listed  # no odds: it is withdrawn
            if changed := [book for key, books in listed.items() if books != markets.get(key) for book in books]:
                history.append((number, known_at, seen_at, _json(changed)))
            markets = listed
        if history:
            current = _json([book for books in markets.values() for book in books])
            feed = origin, rank, *FEEDS.get(origin, (None, False)), False
            row = number, event, *feed, history[-1][1], seen_at, current, len(history) > 1
            _run("INSERT INTO quote VALUES (?,?,?,?,?,?,?,?,?,?,?)", row)
        if len(history) > 1:
            _run("INSERT INTO quote_change (quote_id, known_at, seen_at, body) VALUES (?,?,?,?)", history)
    _run("DELETE FROM fact WHERE kind = 'prices'")


def _recode_wagers() -> None:
    """A system becomes a type of its own, and outcomes become codes and figures."""
    _run("DROP TRIGGER wager_refuses_update")
    for number, body, ended in _run("SELECT id, body, outcome FROM wager").all():
        old = json.loads(body)
        is_system = "cost" in old
        wager = _json(_system(old) if is_system else {"type": "fixed-odds", **old})
        outcome = ended and _json(_outcome(json.loads(ended), is_system))
        row = wager, sha256(wager.encode()).hexdigest()[:32], outcome, number
        _run("UPDATE wager SET body = ?, digest = ?, outcome = ? WHERE id = ?", row)
    _refuse("wager", "UPDATE", "NEW.body != OLD.body")


def _system(old: Json) -> Json:
    first = old["legs"][0]
    legs = [
        {
            "picks": [int(number) for number in leg["pick"][1].split()],
            "chance": leg["prospect"][0],
            "share": leg["fair"],
            "name": leg.get("label", ""),
        }
        for leg in old["legs"]
    ]
    names = {"event": first["event"], "key": first["competition"], "game": first["pick"][0], "venue": first["home"]}
    terms = {name: old[name] for name in ("priced_at", "edge", "cost")}
    coupon = [[leg["picks"] for leg in legs], [leg.get("reserves", []) for leg in old["legs"]]]
    terms |= {"coupons": [coupon], "chance": prod(leg["chance"] for leg in legs)}
    return {"type": "system", **names, "day": first["day"], "start": first["start"], "legs": legs, **terms}


def _outcome(old: Json, is_system: bool) -> Json:
    def leg(score: str, returns: float) -> Json:
        figures = [int(figure) for figure in re.findall(r"\d+", score)]
        if is_system and not old.get("void"):
            return {"returns": returns, "winners": figures}
        return {"returns": returns, "score": figures} if figures else {"returns": returns, "void": VOID[score]}

    kept = {name: old[name] for name in ("ratio", "clv", "void") if name in old}
    return kept | {"legs": [leg(*each) for each in old["legs"]], "dividends": list(_dividends(old.get("remark", "")))}


def _dividends(remark: str) -> Iterator[Json]:
    """From lines that give the legs right, and then any dividend, our rows in that tier, and their sum."""
    for line in remark.replace(",", "").splitlines():
        right, kronor, rows, paid = [*map(int, re.findall(r"\d+", line.replace(".", ""))), 0, 0, 0][:4]
        yield {"right": right, "amount": paid // rows if rows else 100 * kronor, "rows": rows}


def _write_journal() -> None:
    """No instant of settlement was kept, so it is that of the first payout, or else of the last run of `settle`."""
    enter = "INSERT INTO journal (at, tip_id, kind, body) VALUES (?,?,?,?)"
    tips = _run("SELECT id, published_at, stake, note, preface FROM tip ORDER BY id").all()
    for tip, at, stake, *words in tips:
        notes, preface = ([{"type": "english", "text": text}] if text else [] for text in words)
        entry = {"type": "published", "stake": stake, "notes": notes, "preface": preface}
        _run(enter, (at, tip, "published", _json(entry)))
    settled = _run("""SELECT tip.id, outcome, coalesce(
            (SELECT min(at) FROM bet JOIN ledger ON bet_id = bet.id
                WHERE bet.wager_id = wager.id AND kind = 'payout' AND told_at IS NOT NULL),
            (SELECT succeeded_at FROM job WHERE name = 'settle' AND job.sport = wager.sport), start) AS at
        FROM tip JOIN wager ON wager.id = wager_id WHERE outcome IS NOT NULL ORDER BY at, tip.id""")
    for tip, outcome, at in settled.all():
        _run(enter, (at, tip, "settled", _json({"type": "settled", "outcome": json.loads(outcome)})))

    # An open tip's offer has expired, so nobody is booked at it until it has been decided again.
    waiting = "FROM tip JOIN wager ON wager.id = tip.wager_id WHERE outcome IS NULL"
    for tip, start, body, at in _run(f"SELECT tip.id, start, body, published_at {waiting}").all():
        availability = {"start": _iso(start), "offers": [json.loads(body)], "expires_at": _iso(at)}
        _run("INSERT INTO open_tip VALUES (?, 1, ?)", (tip, _json(availability)))
    _run("UPDATE job SET next_at = NULL WHERE name = 'publish'")
    _run(f"""INSERT INTO changed_event (sport, event_id, at) SELECT sport, event_id, published_at
        FROM leg JOIN (SELECT wager.id, sport, published_at {waiting}) AS open ON open.id = leg.wager_id""")

    with op.batch_alter_table("tip") as table:
        for name in ("stake", "published_at", "note", "preface"):
            table.drop_column(name)
    for name in ("tip", "journal", "chain"):
        _refuse(name, "UPDATE", "1")
        _refuse(name, "DELETE", "1")


def _write_deliveries() -> None:
    """Every open tip that a chat has had is delivered. No message's id was kept, so none can be edited."""
    as_value = "CASE WHEN json_extract(wager.body, '$.value') THEN wager.id END"
    _run(f"""INSERT OR IGNORE INTO delivery SELECT chat_id, tip_id, told_at, {as_value}, NULL, 0, NULL, NULL
        FROM bet JOIN bankroll ON bankroll.id = bankroll_id JOIN wager ON wager.id = wager_id
        WHERE told_at IS NOT NULL AND tip_id IN (SELECT tip_id FROM open_tip)""")
    _run(f"""INSERT OR IGNORE INTO delivery SELECT chat_id, tip.id, at, {as_value}, NULL, 0, NULL, NULL
        FROM follow JOIN tip ON tip.strategy = follow.strategy AND tip.id <= told_up_to
        JOIN wager ON wager.id = wager_id JOIN journal ON journal.tip_id = tip.id
        WHERE tip.id IN (SELECT tip_id FROM open_tip)""")
    with op.batch_alter_table("follow") as table:
        table.drop_column("told_up_to")


def _recode_notices() -> None:
    _run("ALTER TABLE outbox RENAME COLUMN text TO body")
    _run("UPDATE outbox SET body = json_object('type', 'english', 'text', body) WHERE kind = 'notice'")
    _run('ALTER TABLE alert RENAME COLUMN text TO "key"')
    for wager, text in _run('SELECT wager_id, "key" FROM alert').all():
        if found := re.search(r", leg (\d+): (\d+) .*\n(?:Reserve (\d+))?", text):
            key = "/".join(part or "" for part in found.groups())
            _run('UPDATE OR REPLACE alert SET "key" = ? WHERE wager_id = ? AND "key" = ?', (key, wager, text))


def _recode_state() -> None:
    """Each value becomes JSON, under the name of its kind."""
    newest_fact, last_bet = (_run(f"SELECT coalesce(max(id), 0) FROM {name}").scalar_one() for name in ("fact", "bet"))
    state: Json = {"last-bet-under-old-rules/": last_bet} if last_bet else {}
    if last_entry := _run("SELECT max(id) FROM journal").scalar_one():
        state["chain-begins-after/"] = last_entry
    for full_name, value in _run("SELECT name, value FROM mark").all():
        kind, _, name = full_name.partition("/")
        if kind in ("memo", "read", "gap"):
            state[full_name] = value
        elif kind in ("replay", "erased", "backfill"):
            state[f"{kind}/{name}"] = kind == "erased" or bool(value)
        elif kind == "sources":
            state[full_name] = json.loads(value)
        elif kind == "settled":  # the ids of the prices that were moved can be given to new facts
            fact, at = json.loads(value)
            state[full_name] = min(fact, newest_fact), at
        elif kind == "watch":
            told = json.loads(value)
            state["operators-told/"] = told | {"backfill": None, "backlog": told.pop("crowd", None)}
        elif kind == "aside":
            kept = json.loads(value)
            report = kept["report"]
            life, polled = FEEDS.get(report["origin"], (None, False))
            report |= {"rank": report.pop("standing"), "feed": {"shelf_life": life and f"PT{life}S", "polled": polled}}
            state[f"unmatched/{name}"] = kept
    _run("DELETE FROM mark")
    for name, value in state.items():
        _run("INSERT INTO mark VALUES (?, ?)", (name, _json(value)))
    _run("DROP TRIGGER bankroll_leaves_a_mark")
    _run(
        "CREATE TRIGGER bankroll_leaves_a_mark AFTER DELETE ON bankroll BEGIN INSERT INTO mark (name, value) "
        "SELECT 'erased/' || OLD.id || '@' || OLD.opened_at, 'true' EXCEPT SELECT name, value FROM mark; END"
    )


def _refuse(table: str, action: str, when: str) -> None:
    _run(
        f"CREATE TRIGGER {table}_refuses_{action.lower()} BEFORE {action} ON {table} WHEN {when} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
    )


def _run(statement: str, values: Any = ()) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _iso(stored: str) -> str:
    return f"{stored.replace(' ', 'T')}Z"
