"""Copies of the database. They hold chat ids, so they are private, and few are kept."""

from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from betting.errors import UserError
from storage.db.sqlite import sqlite3

NIGHTS = 7  # so many of the newest nightly copies are kept, and the first of so many days
LONGEST = timedelta(days=14)  # for a copy that is not a nightly one, or is too damaged to erase a chat from
PATIENCE = 30  # seconds to wait for another writer
STAMP = "%Y%m%dT%H%M%SZ"


class Occasion(StrEnum):
    NIGHTLY = "nightly"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


class Damaged(UserError):
    """The error for a file that is no sound SQLite database."""

    def __init__(self, path: object, why: object) -> None:
        mend = "`tipster restore FILE` puts back a sound backup"
        super().__init__(f"{path} is damaged, or is no database ({' '.join(str(why).split())}). {mend}.")


def is_damage(error: BaseException | None) -> bool:
    """Say whether an error means that the file is damaged. A full disk or a lock says nothing of the file."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def folder(database: Path) -> Path:
    return database.parent / "backups"


def place(database: Path, occasion: Occasion, now: datetime) -> Path:
    """Return a path for a new copy, with a name that no copy has yet."""
    folder(database).mkdir(mode=0o700, exist_ok=True)
    while (path := folder(database) / f"tipster-{now.astimezone(UTC):{STAMP}}-{occasion}.db").exists():
        now += timedelta(seconds=1)
    return path


def take(database: Path, occasion: Occasion, now: datetime) -> Path:
    path = place(database, occasion, now)
    copy(database, path)
    return path


def copy(database: Path, target: Path) -> None:
    """Write a verified copy in one file, beside any writer. It bears its name only once it is whole."""
    draft = target.with_suffix(".part")
    try:
        discard(draft)
        draft.touch(mode=0o600)
        transfer(database, draft)
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise Damaged(database, verdict)
        draft.replace(target)
    except sqlite3.DatabaseError as error:
        raise (
            Damaged(database, error) if is_damage(error) else OSError(f"{target} cannot be written: {error}")
        ) from None
    finally:
        discard(draft)


def transfer(source: Path, target: Path) -> None:
    """Copy a database by SQLite's backup API, which reads one consistent view and writes one transaction."""
    with closing(connect(source)) as reading, closing(connect(target)) as writing:
        reading.execute("SELECT count(*) FROM sqlite_master")  # the API's own errors have no code to tell damage by
        reading.backup(writing)


def connect(path: Path) -> sqlite3.Connection:
    """Connect to a file that exists, with none of the settings that would write to it."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=PATIENCE, check_same_thread=False)


def peek(copy: Path) -> sqlite3.Connection:
    """Open a copy as it lies on the disk. That waits for no lock, and leaves a ruined one and its log as they are."""
    return sqlite3.connect(f"{copy.absolute().as_uri()}?immutable=1&mode=ro", uri=True)


def with_side_files(database: Path) -> list[Path]:
    every = (database.with_name(database.name + ending) for ending in ("", "-wal", "-shm", "-journal"))
    return [path for path in every if path.exists()]


def discard(database: Path) -> None:
    for path in with_side_files(database):
        path.unlink(missing_ok=True)


def rotate(database: Path, now: datetime, just_taken: Path | None = None) -> None:
    """Delete the copies that are no longer needed.

    A copy gives way to a week of newer ones, and never to the clock alone, which may be wrong.
    """
    kept = {path: taken for path, taken in _kept(database).items() if path.suffix == ".db"}
    ahead = {path for path, taken in kept.items() if taken > now + timedelta(minutes=1)}
    nightly = sorted(path for path in kept.keys() - ahead if path.name.endswith(f"-{Occasion.NIGHTLY}.db"))
    firsts: dict[date, Path] = {}  # or an hour of retries, or of runs by hand, would push out the whole week
    for path in nightly:
        firsts.setdefault(kept[path].date(), path)
    week = list(firsts.values())[-NIGHTS:]
    spare = set(nightly[:-NIGHTS]).difference(week)
    if len(week) == NIGHTS:
        others = kept.keys() - ahead - set(nightly)
        spare |= {path for path in others if _is_old(kept[path], now) and kept[path] < kept[week[0]]}
        if now - kept[nightly[-1]] < timedelta(days=1):
            spare |= ahead
    for path in spare:
        if path != just_taken:  # its name need not be the last, if several were taken within a second
            discard(path)


def clean(database: Path, now: datetime, erase: Callable[[Path], None]) -> None:
    """Apply `erase` to each copy. What is too damaged for that, or was left by a kill, goes when it is old."""
    for path, taken in _kept(database).items():
        # Opening a ruined database that was set aside with its log would change what can be rescued.
        is_sound = path.suffix == ".db" and not path.with_name(f"{path.name}-wal").exists()
        try:
            if is_sound:
                erase(path)
        except sqlite3.DatabaseError as error:
            is_sound = not is_damage(error)
        if not is_sound and _is_old(taken, now):
            discard(path)


def _is_old(taken: datetime, now: datetime) -> bool:
    return abs(now - taken) >= LONGEST - timedelta(days=1)


def require_none(database: Path) -> None:
    """Refuse to begin a new database where there are backups.

    The copies of a new one would rotate out all that is left of a lost one.
    """
    if _kept(database):
        raise UserError(
            f"{database} is missing or empty, but there are backups in {folder(database)}. "
            "Put one back with `tipster restore FILE`, or move that folder away to start afresh."
        )


def _kept(database: Path) -> dict[Path, datetime]:
    """Return our files in the backup folder, each with when it was taken.

    They include side files, and what a killed backup left. A file that the operator has renamed is not ours to delete.
    """
    kept = {}
    for occasion in Occasion:
        for path in folder(database).glob(f"tipster-*-{occasion}.*"):
            with suppress(ValueError):
                kept[path] = datetime.strptime(path.name.split("-")[1], STAMP).replace(tzinfo=UTC)
    return kept
