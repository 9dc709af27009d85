"""Writing the site, and knowing when it is out of date."""

from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from pathlib import Path

from sqlmodel import Session

from betting.errors import UserError
from betting.events.facts import Role
from betting.words import counted
from jobs.runtime.context import JobContext, JobResult
from jobs.runtime.locks import lock
from jobs.runtime.running import Task
from storage.events import edges, facts
from storage.status import bot_address, job_state
from storage.tips import chain, journal, summaries
from web.site import folder

NAME = "site"
PAUSE = timedelta(minutes=5)  # between the job's runs, as tips and results come in bursts


def site_tasks(context: JobContext) -> list[Task]:
    """Return the task that keeps the site current, if the operator has named a folder."""
    if not (path := context.site):
        return []
    return [
        Task(NAME, "", partial(write_site, context, path, context.site_open_tips), partial(outdated, context, path))
    ]


def write_site(context: JobContext, path: Path, open_tips: bool) -> JobResult:
    from web.site.pages import RECORD, Site  # so that no other job loads Jinja2

    chain.begin(context.database)
    with lock(context.home, "site-folder"), context.database.read() as session:
        _require_same_record(session, path / RECORD)
        now = context.clock()
        edition = _edition(context, session, now, open_tips)
        site = Site(session, context.sports, now, shows_open_tips=open_tips, simulated=context.simulated)
        files = folder.replace(path, site.files(), edition)
    return JobResult(f"{counted(sum(name.endswith('.html') for name in files), 'page')} in {path}")


def _require_same_record(session: Session, published: Path) -> None:
    """Refuse to replace a site whose record begins otherwise than this home's. That one would be lost."""
    try:
        with published.open("rb") as file:
            theirs = file.readline(2**20).strip()
    except (FileNotFoundError, NotADirectoryError):
        return
    if theirs and theirs != next(chain.lines(session), "").encode():
        raise UserError(
            f"{published.parent} shows the record of another home. Check --home and TIPSTER_HOME, "
            "or remove that folder to replace it."
        )


def outdated(context: JobContext, path: Path, session: Session, now: datetime) -> str:
    """Return the site task's inputs, which are empty while the folder shows what a new site would."""
    last_run = job_state.job(session, NAME, "").succeeded_at
    if last_run and last_run <= now < last_run + PAUSE:
        return ""
    is_current = folder.edition_of(path) == _edition(context, session, now, context.site_open_tips)
    return "" if is_current else now.isoformat()


def _edition(context: JobContext, session: Session, now: datetime, open_tips: bool) -> str:
    """Return a digest of all that the pages depend on. Prices that move are no part of that."""
    strategies = [sport.full_name(strategy) for sport in context.sports for strategy in sport.strategies]
    results = [facts.watermark(session, sport.name, [Role.RESULT], now) for sport in context.sports]
    record = chain.newest_seal(session), chain.first_open(session), journal.is_replay(session)
    rest = edges.every_fit(session), bot_address.LATEST.get(session)
    return sha256(repr((summaries.RELEASE, open_tips, strategies, results, record, rest)).encode()).hexdigest()
