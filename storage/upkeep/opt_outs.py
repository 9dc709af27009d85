"""Which chats have sent /stop or /forget, in a file beside the database, so that their wish outlives it.

A bankroll stands for its chat, whose id can change. The file holds only a digest of the bankroll's number and opening
instant, which means nothing without a copy of the database that has that bankroll. An erased member of a group is
there in the same way, as a digest of each row that named him.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from sqlmodel import Session

from storage.db.driver import connection_of
from storage.db.sqlite import sqlite3
from storage.db.state import State
from storage.upkeep import backups, erasure

# In plain SQL, which every release's database answers.
BANKROLLS = (
    "SELECT bankroll.id || '@' || opened_at, chat_id, subscribed FROM bankroll JOIN chat ON chat.id = bankroll.chat_id"
)
_OF_CHAT = f"{BANKROLLS} WHERE chat.id = ?"
ERASED_MARKS = "SELECT substr(name, 8) FROM mark WHERE name LIKE 'erased/%'"
ERASED = State("erased", bool)  # a trigger leaves one for each bankroll that /forget deletes


class OptOut(StrEnum):
    ERASED = "erased"
    STOPPED = "stopped"
    RESUMED = "resumed"


def file_of(database: Path) -> Path:
    return database.with_suffix(".departures")


def key(bankroll: str) -> str:
    return sha256(bankroll.encode()).hexdigest()[:32]


def note(session: Session, chat: int, wish: OptOut) -> None:
    """Record a chat's wish in the file.

    Call this before the change, within its write, so that the file is never behind the database.
    """
    held = connection_of(session).execute(_OF_CHAT, (chat,))
    news = {bankroll for bankroll, _, subscribed in held if wish != (OptOut.RESUMED if subscribed else OptOut.STOPPED)}
    if not (news or wish is OptOut.ERASED):
        return
    dropped = bankrolls_in_backups(session, chat) - news  # by a restore
    _append(_path_of(session), dict.fromkeys(map(key, news | dropped), wish))
    if wish is OptOut.ERASED:
        for bankroll in dropped:
            ERASED.put(session, True, bankroll)


def bankrolls_in_backups(session: Session, chat: int) -> set[str]:
    return _in_backups(session, lambda copy: (bankroll for bankroll, _, _ in copy.execute(_OF_CHAT, (chat,))))


def note_member(session: Session, user: int) -> None:
    """Record a user's erasure from groups, as `note` does for a chat.

    The backups may hold rows of the user's that the database has dropped.
    """

    def digests_in(connection: sqlite3.Connection) -> set[str]:
        return {row.digest for row in erasure.member_rows(connection, user)}

    digests = digests_in(connection_of(session)) | _in_backups(session, digests_in)
    _append(_path_of(session), dict.fromkeys(map(key, digests), OptOut.ERASED))
    for digest in digests:
        ERASED.put(session, True, digest)


def read(database: Path) -> dict[str, OptOut]:
    """Return the last wish in the file for each `key`. A line that a crash has cut costs only itself."""
    wishes: dict[str, OptOut] = {}
    with suppress(FileNotFoundError):
        for line in file_of(database).read_text("ascii", errors="replace").splitlines():
            with suppress(ValueError):
                wish, bankroll = line.split()
                if wishes.get(bankroll) is not OptOut.ERASED:
                    wishes[bankroll] = OptOut(wish)
    return wishes


def gather(database: Path) -> dict[str, OptOut]:
    """Add to the file the wishes that only the database knows, and return them all.

    The file lacks some after an upgrade or a move to another machine. The database is read row by row, as it may be
    damaged.
    """
    known, found = read(database), {}
    with suppress(sqlite3.DatabaseError), closing(backups.connect(database)) as connection:
        with suppress(sqlite3.DatabaseError):
            for bankroll, _, subscribed in connection.execute(BANKROLLS):
                if not subscribed:
                    found[key(bankroll)] = OptOut.STOPPED
        for (bankroll,) in connection.execute(ERASED_MARKS):
            found[key(bankroll)] = OptOut.ERASED
    news = {bankroll: wish for bankroll, wish in found.items() if known.get(bankroll) not in (wish, OptOut.ERASED)}
    _append(database, news)
    return known | news


def erased_chats(bankrolls: Iterable[tuple[str, int, bool]], wishes: Mapping[str, OptOut]) -> set[int]:
    """Return the chats among these rows of `BANKROLLS` that have asked to be erased."""
    return {chat for bankroll, chat, _ in bankrolls if wishes.get(key(bankroll)) is OptOut.ERASED}


def erase_members(connection: sqlite3.Connection, wishes: Mapping[str, OptOut]) -> None:
    erased = [row for row in erasure.member_rows(connection) if wishes.get(key(row.digest)) is OptOut.ERASED]
    erasure.erase_member_rows(connection, erased)


def erase_from(copy: Path, wishes: Mapping[str, OptOut]) -> None:
    """Take the erased chats and members out of a backup, in one transaction."""
    with closing(backups.connect(copy)) as connection:
        connection.executescript("PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
        with connection:
            for chat in erased_chats(connection.execute(BANKROLLS), wishes):
                erasure.erase_chat(connection, chat)
            erase_members(connection, wishes)


def _path_of(session: Session) -> Path:
    return Path(session.connection().engine.url.database or "")


def _in_backups(session: Session, find: Callable[[sqlite3.Connection], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    for copy in backups.folder(_path_of(session)).glob("*.db"):
        with suppress(sqlite3.DatabaseError), closing(backups.peek(copy)) as connection:
            found.update(find(connection))
    return found


def _append(database: Path, wishes: Mapping[str, OptOut]) -> None:
    if not wishes:
        return
    with open(file_of(database), "a", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        # Each line begins with its break, so that none is joined to one that was cut.
        file.write("".join(f"\n{wish} {bankroll}" for bankroll, wish in wishes.items()))
        file.flush()
        os.fsync(file.fileno())
