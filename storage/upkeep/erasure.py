"""Erasing, in plain SQL, which serves the database and the backups of every release alike."""

import json
from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import NamedTuple

from storage.db.sqlite import sqlite3

PARTS_OF_A_WAGER = "leg", "alert"
_WAGERS_OF_CHAT = {
    "own_bet": "SELECT wager_id FROM own_bet WHERE chat_id = ?",
    "saved_system": "SELECT wager_id FROM saved_system WHERE chat_id = ?",
    "delivery": "SELECT wager_id FROM delivery WHERE chat_id = ?",
    "bet": "SELECT wager_id FROM bet JOIN bankroll ON bankroll.id = bankroll_id WHERE chat_id = ?",
}
# What groups hold of a member: each row's number, its user, and what tells it from any other row, then or later.
# That includes an instant, so that a digest cannot be guessed from a user's id.
_MEMBER_ROWS = {
    "system_share": "SELECT system_share.id, user_id, system_share.id || '@' || placed_at "
    "FROM system_share JOIN own_bet ON own_bet.id = own_bet_id",
    "system_draft": "SELECT rowid, user_id, chat_id || '@' || event_id || '@' || "
    "coalesce((SELECT min(opened_at) FROM bankroll WHERE bankroll.chat_id = draft.chat_id), '') "
    "FROM system_draft AS draft",
}
_ERASE_MEMBER_ROW = {
    "system_share": "UPDATE system_share SET user_id = NULL, name = '' WHERE id = ?",
    "system_draft": "DELETE FROM system_draft WHERE rowid = ?",
}


class MemberRow(NamedTuple):
    table: str
    number: int
    digest: str  # the same in every copy of the database, and meaningless without one


def erase_chat(connection: sqlite3.Connection, chat: int) -> None:
    """Delete a chat and the wagers that it alone held.

    A private chat's id is its user's, so what groups hold of that user goes too.
    """
    queries = [_WAGERS_OF_CHAT[table] for table in _tables_naming_wagers(connection) if table in _WAGERS_OF_CHAT]
    held = {wager for query in queries for (wager,) in connection.execute(query, (chat,)) if wager}
    erase_member_rows(connection, list(member_rows(connection, chat)))
    connection.execute("DELETE FROM chat WHERE id = ?", (chat,))
    connection.execute("DELETE FROM outbox WHERE chat_id = ?", (chat,))
    delete_unused_wagers(connection, held)


def member_rows(connection: sqlite3.Connection, user: int | None = None) -> Iterator[MemberRow]:
    """Yield the rows that groups hold of this user, or of everybody if none is given."""
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for table in tables & _MEMBER_ROWS.keys():
        query = f"{_MEMBER_ROWS[table]} WHERE user_id = coalesce(?, user_id)"
        for number, member, identity in connection.execute(query, (user,)):
            yield MemberRow(table, number, sha256(f"{table}/{member}/{identity}".encode()).hexdigest()[:32])


def erase_member_rows(connection: sqlite3.Connection, rows: Collection[MemberRow]) -> None:
    for row in rows:
        connection.execute(_ERASE_MEMBER_ROW[row.table], (row.number,))


def unused_wagers(connection: sqlite3.Connection, among: Collection[int]) -> list[int]:
    """Return those of these wagers that nothing names any more.

    A stored pick list needs no look: each wager in it has a bet of the same chat, which lasts as long.
    """
    users = [table for table in _tables_naming_wagers(connection) if table not in PARTS_OF_A_WAGER]
    unused = " AND ".join(f"NOT EXISTS (SELECT 1 FROM {table} WHERE wager_id = asked.value)" for table in users)
    rows = connection.execute(f"SELECT value FROM json_each(?) AS asked WHERE {unused}", (json.dumps(list(among)),))
    return [wager for (wager,) in rows]


def delete_unused_wagers(connection: sqlite3.Connection, among: Collection[int]) -> int:
    """Delete those of these wagers that are unused, and return how many went.

    In the live database, call `wagers.retire_ids` first.
    """
    unused = [(wager,) for wager in unused_wagers(connection, among)]
    for table in set(_tables_naming_wagers(connection)).intersection(PARTS_OF_A_WAGER):
        connection.executemany(f"DELETE FROM {table} WHERE wager_id = ?", unused)
    connection.executemany("DELETE FROM wager WHERE id = ?", unused)
    return len(unused)


def _tables_naming_wagers(connection: sqlite3.Connection) -> list[str]:
    query = (
        "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns "
        "WHERE tables.type = 'table' AND columns.name = 'wager_id'"
    )
    return [name for (name,) in connection.execute(query)]
