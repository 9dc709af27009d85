"""Putting a backup back, without bringing back a chat that has left since."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec
from sqlmodel import Session, col, delete, func, select

from betting.errors import UserError
from betting.notices import Restored, SubscriptionLost
from betting.records.proof.entries import Gap, entry_of, seal_of
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.db import schema
from storage.db.database import Database
from storage.db.driver import connection_of
from storage.db.sqlite import sqlite3
from storage.db.tables import BankrollRow, ChatRow, JobRow, JournalRow, LedgerRow, OutboxRow
from storage.tips import chain, journal, open_tips
from storage.upkeep import backups, opt_outs
from storage.upkeep.backups import Damaged, Occasion
from storage.upkeep.opt_outs import BANKROLLS, ERASED, ERASED_MARKS, OptOut


@dataclass
class ChatRequests:
    """The chats' wishes, from the file of opt-outs and from the replaced database as far as it can be read."""

    wishes: Mapping[str, OptOut]
    erased: set[str] = field(default_factory=set)  # bankrolls, and rows that named a group's member
    subscribed: dict[int, set[str]] = field(default_factory=dict)  # chats, with their bankrolls
    read_whole: bool = False


@dataclass(frozen=True, slots=True)
class RestoreResult:
    as_of: datetime | None  # none for a backup in which nothing had happened yet
    erased: int  # chats
    stopped: int
    told: int
    requests_read: bool
    kept: Path | None  # what it replaced


def restore(database: Path, backup: Path, now: datetime, replay: bool = False) -> RestoreResult:
    """Replace the database with a backup.

    Nothing else may be running. The database is untouched until the backup has been verified and made ready.
    """
    if not backup.is_file():
        raise UserError(f"There is no file {backup}. Backups are in {backups.folder(database)}.")
    if database.exists() and backup.samefile(database):
        raise UserError(f"{backup} is the database itself. Backups are in {backups.folder(database)}.")
    if schema.revision(backup) is None:
        raise UserError(f"{backup} is empty, so it is no backup.")
    requests = _requests(database)
    draft = backups.place(database, Occasion.RESTORE, now).with_suffix(".draft")
    try:
        backups.copy(backup, draft)
        schema.migrate(draft, backup=False)
        with closing(Database(draft)) as ready, ready.write() as session:
            if replay:
                journal.enter_replay(session)
            as_of = _last_activity(session)
            chain.extend(session)  # a backup of an earlier release has no chain yet
            chain.enter_gap(session, min(as_of or now, now), now, _lost_seals(session, database))
            erased, stopped = _respect(session, requests)
            told = _announce(session, requests, as_of or now, now)
        kept = _set_aside(database, now)
        database.touch(mode=0o600)
        backups.transfer(draft, database)
    finally:
        backups.discard(draft)
        opt_outs.file_of(draft).unlink(missing_ok=True)
    return RestoreResult(as_of, erased, stopped, told, requests.read_whole, kept)


def _requests(database: Path) -> ChatRequests:
    """Return what the chats have asked for.

    The database is read in plain SQL and row by row, as it may be damaged or from a newer release.
    """
    requests = ChatRequests(opt_outs.gather(database))  # so they are safe before anything is replaced
    with suppress(sqlite3.DatabaseError), closing(backups.connect(database)) as connection:
        for bankroll, chat, subscribed in connection.execute(BANKROLLS):
            if subscribed and requests.wishes.get(opt_outs.key(bankroll), OptOut.RESUMED) is OptOut.RESUMED:
                requests.subscribed.setdefault(chat, set()).add(bankroll)
        requests.erased.update(bankroll for (bankroll,) in connection.execute(ERASED_MARKS))
        requests.read_whole = True
    requests.read_whole |= opt_outs.file_of(database).exists()
    return requests


def _lost_seals(session: Session, replaced: Path) -> list[str] | None:
    """Return the seals of the lines that the backup lacks, and any that an earlier restore lost, or None if unknown."""
    try:
        with closing(backups.connect(replaced)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if "tip" in tables and "chain" not in tables:  # release 0.1.0 gave out no seals
                return []
            lines = [line for (line,) in connection.execute("SELECT line FROM chain ORDER BY id")]
        kept = set(chain.lines(session))
        lost = [line for line in lines if line not in kept]
        earlier = [entry.lost_seals for line in lost if isinstance(entry := entry_of(line), Gap)]
    except (sqlite3.DatabaseError, msgspec.DecodeError):
        return None
    is_another_chain = bool(kept) and kept.isdisjoint(lines)  # as when the database had gone, and was begun afresh
    if is_another_chain or None in earlier:
        return None
    return [*(seal for seals in earlier for seal in seals or ()), *map(seal_of, lost)]


def _last_activity(session: Session) -> datetime | None:
    instants = JobRow.succeeded_at, JournalRow.at, LedgerRow.at, BankrollRow.opened_at
    return max(filter(None, (session.exec(select(func.max(at))).one() for at in instants)), default=None)


def _respect(session: Session, requests: ChatRequests) -> tuple[int, int]:
    rows = session.connection().exec_driver_sql(f"{BANKROLLS} ORDER BY bankroll.id")
    held = [(bankroll, chat, subscribed) for bankroll, chat, subscribed in rows]
    erased = opt_outs.erased_chats(held, requests.wishes)
    current = {chat: opt_outs.key(bankroll) for bankroll, chat, subscribed in held if subscribed}
    stopped = {chat for chat, key in current.items() if requests.wishes.get(key) is OptOut.STOPPED} - erased
    for chat in erased:
        chats.forget(session, chat)
    opt_outs.erase_members(connection_of(session), requests.wishes)
    for chat in stopped:
        chats.unsubscribe(session, chat)
    for bankroll in requests.erased:  # for a later restore, of a backup that has them
        ERASED.put(session, True, bankroll)
    return len(erased), len(stopped)


def _announce(session: Session, requests: ChatRequests, as_of: datetime, now: datetime) -> int:
    """Queue word of the restore for the chats, and return how many get it.

    The old outbox was sent long ago, so it gives way to one notice for each chat.

    The bets that its tips led to are lost, so those that are still open go out with the notice, to be booked again.
    Each chat's messages are compared with their tips anew, in place of the edits that were waiting.
    """
    untold = set(session.exec(select(OutboxRow.chat_id).where(OutboxRow.kind == News.TIPS)))
    session.exec(delete(OutboxRow))
    if starts := [tip.availability.start for tip in open_tips.read(session) if tip.availability.start > now]:
        outbox.post(session, untold, News.TIPS, min(starts))
    subscribed = set(session.exec(select(ChatRow.id).where(col(ChatRow.subscribed))))
    going_on = {bankroll for bankroll, chat, _ in session.connection().exec_driver_sql(BANKROLLS) if chat in subscribed}
    lost = [chat for chat, its in requests.subscribed.items() if chat not in subscribed and its.isdisjoint(going_on)]
    outbox.post_notice(session, subscribed, Restored(as_of), now + outbox.UNHURRIED)
    outbox.post(session, subscribed, News.EDITS, now + outbox.LAST)
    outbox.post_notice(session, lost, SubscriptionLost(), now + outbox.UNHURRIED)
    return len(subscribed) + len(lost)


def _set_aside(database: Path, now: datetime) -> Path | None:
    if not database.exists():
        return None
    try:
        return backups.take(database, Occasion.RESTORE, now)
    except Damaged:  # so it is kept byte for byte, for whatever can be rescued
        kept = backups.place(database, Occasion.RESTORE, now)
        for path in backups.with_side_files(database):
            path.chmod(0o600)
            path.replace(kept.with_name(kept.name + path.name.removeprefix(database.name)))
        return kept
