"""How the reading of each address stands."""

import json
from collections.abc import Collection
from datetime import datetime

from msgspec import Struct, structs
from sqlalchemy import delete, update
from sqlmodel import Session, col, func, select

from storage.db.driver import JSON_LIST, execute, instant_of, stored_instant
from storage.db.tables import PageRow


class Page(Struct):
    url: str
    source: str
    read_at: datetime | None = None
    retry_at: datetime | None = None
    etag: str = ""
    modified: str = ""
    failures: int = 0
    error: str = ""

    @property
    def is_missing(self) -> bool:
        """Say whether the page was not there when it was last asked for, and its source allows for that."""
        return not self.failures and bool(self.error or self.retry_at)


_COLUMNS = ", ".join(Page.__struct_fields__)


def read(session: Session, sport: str, urls: Collection[str]) -> dict[str, Page]:
    """Return those of these pages that have been asked for before."""
    rows = execute(
        session, f"SELECT {_COLUMNS} FROM page WHERE sport = ? AND url IN {JSON_LIST}", sport, json.dumps(list(urls))
    )
    return {
        url: Page(url, source, read_at and instant_of(read_at), retry_at and instant_of(retry_at), *rest)
        for url, source, read_at, retry_at, *rest in rows
    }


def save(session: Session, sport: str, page: Page) -> None:
    row = structs.astuple(page)
    instants = [at and stored_instant(at) for at in row[2:4]]
    execute(
        session,
        f"INSERT OR REPLACE INTO page (sport, {_COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?)",
        sport,
        *row[:2],
        *instants,
        *row[4:],
    )


def last_read(session: Session, sport: str, source: str) -> datetime | None:
    """Return when the source last gave a good answer."""
    (at,) = execute(session, "SELECT max(read_at) FROM page WHERE sport = ? AND source = ?", sport, source).fetchone()
    return instant_of(at) if at else None


def last_reads(session: Session, sport: str) -> dict[str, datetime]:
    sources = session.exec(select(PageRow.source).where(PageRow.sport == sport).distinct()).all()
    return {source: at for source in sources if (at := last_read(session, sport, source))}


def retry_pages(session: Session, sport: str) -> None:
    """End the back-off of the pages that have failed, and the wait of those that were missing."""
    session.exec(update(PageRow).where(col(PageRow.sport) == sport, col(PageRow.error) != "").values(retry_at=None))


def retry_missing(session: Session, sport: str, source: str) -> None:
    missing = col(PageRow.sport) == sport, col(PageRow.source) == source, col(PageRow.failures) == 0
    session.exec(update(PageRow).where(*missing).values(retry_at=None, error=""))


def prune(session: Session, sport: str, feeds: Collection[str], before: datetime) -> int:
    """Delete the feeds' pages of days that are long past, and return how many went. Their addresses hold the day."""
    old = func.coalesce(PageRow.retry_at, PageRow.read_at) < before
    return session.exec(
        delete(PageRow).where(col(PageRow.sport) == sport, col(PageRow.source).in_(feeds), old)
    ).rowcount


def rewind(session: Session, now: datetime) -> None:
    """End every page's wait after the clock has been set back, and count what was read later than now as unread."""
    session.exec(update(PageRow).values(retry_at=None))
    session.exec(update(PageRow).where(col(PageRow.read_at) > now).values(read_at=None, etag="", modified=""))
