"""Feeds' ids for events, namespaces of teams, requests for jobs, samples, and codes for 0.1.0's stored words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from alembic import op

revision = "0003"
down_revision = "0002"

Json = dict[str, Any]
CHANGES = """
ALTER TABLE event ADD COLUMN feed_keys VARCHAR NOT NULL DEFAULT '{}';
ALTER TABLE alias RENAME COLUMN sport TO namespace;
ALTER TABLE unknown_name RENAME COLUMN sport TO namespace;
ALTER TABLE unknown_name ADD COLUMN team VARCHAR;
ALTER TABLE unknown_name ADD COLUMN event_id INTEGER;
ALTER TABLE job ADD COLUMN requests INTEGER NOT NULL DEFAULT '0';
ALTER TABLE delivery ADD COLUMN said VARCHAR;
ALTER TABLE own_bet ADD COLUMN by_hand VARCHAR;
ALTER TABLE own_bet ADD COLUMN undone_at DATETIME;
ALTER TABLE own_bet ADD COLUMN message_id INTEGER;
ALTER TABLE own_bet ADD COLUMN remind_at DATETIME;
CREATE INDEX ix_own_bet_remind_at ON own_bet (remind_at);
ALTER TABLE own_bet ADD COLUMN shares INTEGER;
UPDATE own_bet SET shares = (SELECT sum(shares) FROM system_share WHERE own_bet_id = own_bet.id);
ALTER TABLE system_share ADD COLUMN cost INTEGER NOT NULL DEFAULT '0';
ALTER TABLE system_share ADD COLUMN paid INTEGER NOT NULL DEFAULT '0';
ALTER TABLE quote DROP COLUMN leads;
CREATE TABLE sample (id INTEGER NOT NULL, event_id INTEGER NOT NULL, slot VARCHAR NOT NULL, sport VARCHAR NOT NULL,
    start DATETIME NOT NULL, body VARCHAR NOT NULL, clv FLOAT, PRIMARY KEY (id),
    FOREIGN KEY(event_id) REFERENCES event (id));
CREATE UNIQUE INDEX sample_once ON sample (event_id, slot);
CREATE INDEX sample_start ON sample (sport, start);
CREATE TABLE link (event_id INTEGER NOT NULL, origin VARCHAR NOT NULL, body VARCHAR NOT NULL,
    PRIMARY KEY (event_id, origin), FOREIGN KEY(event_id) REFERENCES event (id));
CREATE TABLE horse_start (horse VARCHAR NOT NULL, day DATE NOT NULL, race VARCHAR NOT NULL, track VARCHAR NOT NULL,
    distance INTEGER NOT NULL, volte BOOLEAN NOT NULL, has_result BOOLEAN NOT NULL, place INTEGER, time FLOAT,
    galloped BOOLEAN NOT NULL, odds FLOAT, PRIMARY KEY (horse, day, race));
ALTER TABLE system_draft ADD COLUMN built_for VARCHAR NOT NULL DEFAULT '';
CREATE TABLE saved_system (id INTEGER NOT NULL, chat_id INTEGER NOT NULL, wager_id INTEGER NOT NULL,
    coupons VARCHAR NOT NULL, version INTEGER NOT NULL, name VARCHAR NOT NULL, PRIMARY KEY (id),
    FOREIGN KEY(chat_id) REFERENCES chat (id) ON DELETE CASCADE, FOREIGN KEY(wager_id) REFERENCES wager (id));
CREATE UNIQUE INDEX saved_once ON saved_system (chat_id, coupons);
CREATE INDEX ix_saved_system_wager_id ON saved_system (wager_id);
CREATE TABLE app_token (digest VARCHAR NOT NULL, chat_id INTEGER NOT NULL, purpose VARCHAR NOT NULL,
    expires_at DATETIME NOT NULL, PRIMARY KEY (digest), FOREIGN KEY(chat_id) REFERENCES chat (id) ON DELETE CASCADE);
CREATE INDEX ix_app_token_chat_id ON app_token (chat_id);
CREATE INDEX ix_follow_strategy ON follow (strategy);
CREATE INDEX page_read ON page (sport, source, read_at);
DELETE FROM mark WHERE name LIKE 'unmatched/%' OR name LIKE 'twins-mended/%' OR name LIKE 'memo%/kambi/listed/%';
DELETE FROM mark WHERE name LIKE 'memo%/the-odds-api/sharp/%';
UPDATE chat SET preferences = json_set(preferences, '$.min_edge', 0.0)
    WHERE json_extract(preferences, '$.min_edge') BETWEEN 0.0001 AND 0.01;
UPDATE outbox SET body = json_object('type', 'broken', 'component', 'Tipster', 'problem', json_extract(body, '$.text'))
    WHERE kind = 'notice' AND json_extract(body, '$.type') = 'english'
"""
FOOTBALL_RANKS = {"espn-soccer": 2, "the-odds-api": 1}  # as the competitions' rows now order them


def upgrade() -> None:
    for statement in CHANGES.split(";"):
        _run(statement)
    for origin, rank in FOOTBALL_RANKS.items():
        for table in ("fact", "quote"):
            football = "SELECT id FROM event WHERE sport = 'football'"
            _run(f"UPDATE {table} SET rank = ? WHERE origin = ? AND event_id IN ({football})", rank, origin)
    _recode_notes()
    _store_share_costs()
    _list_horse_starts()


def _list_horse_starts() -> None:
    """Fill `horse_start` from the stored rounds.

    A stored starter and a stored run are lists, which both begin with the start number.
    """
    last = "SELECT body FROM fact WHERE event_id = event.id AND kind = ? ORDER BY rank DESC, known_at DESC, id DESC"
    ended = f"SELECT last_day, ({last}), ({last}) FROM event WHERE sport = 'trotting' AND ended ORDER BY id"
    rows = []
    for day, card, result in _run(ended, "card", "round-result"):
        for race, finish in zip(json.loads(card)["races"], json.loads(result)["legs"], strict=False) if card else ():
            starters = {starter[0]: starter for starter in race["starters"]}
            for number, *run in finish.get("runs", ()) if finish["winners"] else ():
                horse, distance = starters[number][2], race.get("distance", 0) + starters[number][6]
                rows.append((horse, day, race["id"], race.get("track", ""), distance, race.get("volte", False), *run))
    if rows:
        op.get_bind().exec_driver_sql("INSERT OR REPLACE INTO horse_start VALUES (?,?,?,?,?,?,1,?,?,?,?)", rows)


def _store_share_costs() -> None:
    """Store what each member's shares cost.

    Release 0.2.0 split a stake by the shares taken, and gave the hundredths left to the largest remainders.
    """
    for bet, stake, total in _run("SELECT id, stake, shares FROM own_bet WHERE shares").all():
        members = _run("SELECT id, shares FROM system_share WHERE own_bet_id = ? ORDER BY id", bet).all()
        parts = sorted(((member, *divmod(stake * shares, total)) for member, shares in members), key=lambda p: -p[2])
        left_over = stake - sum(whole for _, whole, _ in parts)
        for place, (member, whole, _) in enumerate(parts):
            _run("UPDATE system_share SET cost = ? WHERE id = ?", whole + (place < left_over), member)


def _recode_notes() -> None:
    """Turn the journal's worded notes into codes. The chain holds no notes, so none of its lines changes."""
    (guard,) = _run("SELECT sql FROM sqlite_master WHERE name = 'journal_refuses_update'").one()
    _run("DROP TRIGGER journal_refuses_update")
    worded = _run("""SELECT journal.id, journal.body, wager.body FROM journal JOIN tip ON tip.id = tip_id
        JOIN wager ON wager.id = wager_id WHERE kind = 'published' AND instr(journal.body, '"english"')""")
    for number, body, wager in worded.all():
        entry, leg = json.loads(body), json.loads(wager)["legs"][0]
        for part in ("notes", "preface"):
            lines = [line for note in entry[part] for line in note["text"].splitlines()]
            entry[part] = [note for line in lines for note in _notes(line, leg)]
        _run("UPDATE journal SET body = ? WHERE id = ?", json.dumps(entry), number)
    _run(guard)


def _notes(line: str, leg: Json) -> Iterator[Json]:
    if said := re.fullmatch(r"(\S+) says ([\d.]+)%", line):
        yield {"type": "model-chance", "model": said[1], "chance": float(said[2]) / 100}
    elif said := re.fullmatch(r"(?:Votes|The lone oracle's call \(all five): (.*?)\)?", line):
        sides = {leg["home"]: "home", "draw": "draw", leg["away"]: "away"}
        counts = re.findall(rf"({'|'.join(map(re.escape, sides))}) (\d)(?:, |$)", said[1])
        votes = [sides[name] for name, count in counts for _ in range(int(count))]
        yield {"type": "votes", "votes": votes, "alone": "lone" in line.partition(":")[0]}
    elif said := re.search(r"consulted.* (\d+) losses in (\d+|a row)", line):
        gate = {"losses": int(said[1]), "calls": int(said[2].replace("a row", said[1]))}
        yield {"type": "consulted", "alone": line.startswith("One"), "switched": "since" in line, **gate}
    elif said := re.search(r"([\d.]+) back per 100", line):
        yield {"type": "slip-worth", "back": float(said[1]) / 100, "extended": line.startswith("With")}
    elif line.startswith("No treble"):
        yield {"type": "no-treble", "too_few": "too few" in line}


def _run(statement: str, *parameters: object) -> Any:
    return op.get_bind().exec_driver_sql(statement, parameters)
