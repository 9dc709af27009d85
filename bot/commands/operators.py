"""For TIPSTER_ADMINS alone: /status, /run, /alias and /merge."""

from betting.errors import UserError
from bot.core.language import N_, _
from bot.core.replies import Reply, say
from bot.core.routing import CommandContext, command
from bot.parsing.keywords import in_english
from bot.views import names as name_views
from bot.views import status as views
from bot.views.strategies import sport_title
from services.access import Access
from storage.identity import aliases, names
from storage.status import health, job_state, readiness

SPORTS_JOBS, SHARED_JOBS = ("collect", "train", "publish", "settle"), ("digest", "backup")
ALIAS = N_("/alias THEIR NAME = OUR TEAM")
UNDO = N_("/alias undo THEIR NAME")


@command("status", N_("sports, sources, jobs and outbox"), Access.OPERATOR)
def status(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        report = health.read(session, [sport.name for sport in context.bot.sports], context.now)
        outlooks = [(sport, readiness.outlook(session, sport, context.now)) for sport in context.bot.sports]
        unknown = names.unknown(session)
    return Reply([*views.status(report, outlooks, unknown, context.formatter, _(ALIAS)), [views.hint()]])


@command("run", N_("start a job now"), Access.OPERATOR)
def run(context: CommandContext, words: str) -> Reply:
    jobs, sports = (*SPORTS_JOBS, *SHARED_JOBS), [sport.name for sport in context.bot.sports]
    typed = words.lower().replace("/", " ").split()  # in either order, as /status writes "football collect"
    titles = {sport_title(sport).lower(): sport.name for sport in context.bot.sports}
    asked = {titles.get(word, word) for word in typed}
    named = [job for job in jobs if job in asked]
    if len(named) != 1 or asked - {*jobs, *sports}:
        raise UserError(
            "Send /run and one of: {jobs}. A sport may follow: {sports}.",
            jobs=", ".join(jobs),
            sports=", ".join(sports),
        )
    job = named[0]
    chosen = [""] if job in SHARED_JOBS else [sport for sport in sports if sport in asked] or sports
    with context.bot.database.write() as session:
        for sport in chosen:
            job_state.ask_for(session, job, sport, context.now)
            if job == "collect":
                job_state.ask_for_reading(session, sport, context.now)
                job_state.retry_pages(session, sport)
            elif job == "publish":
                job_state.ask_for(session, "forecast", sport, context.now)
    return say(views.starting(job, [sport for sport in chosen if sport]))


@command("alias", N_("teams' names: list, add or undo"), Access.OPERATOR)
def alias(context: CommandContext, words: str) -> Reply:
    if not words:
        with context.bot.database.read() as session:
            return Reply(name_views.listing(names.unknown(session), aliases.in_use(session), _(ALIAS), _(UNDO)))
    name, equals, team = words.partition("=")
    verb, _space, undone = words.partition(" ")
    with context.bot.database.write() as session:
        if equals:
            return say(name_views.added(name, *aliases.add(session, context.bot.sports, name, team, context.now)))
        if in_english(verb) == "undo":
            return say(name_views.undone(undone, aliases.undo(session, undone, context.now)))
    raise UserError(
        "Write it like this: /alias Wolverhampton Wanderers = Wolves. To take one back: {undo}", undo=_(UNDO)
    )


@command("merge", N_("make one team of two"), Access.OPERATOR)
def merge(context: CommandContext, words: str) -> Reply:
    name, equals, team = words.partition("=")
    if not equals:
        raise UserError("Write the name that is to go, and then the one to keep: /merge Atl. Madrid = Ath Madrid")
    with context.bot.database.write() as session:
        return say(name_views.merged(*aliases.merge(session, context.bot.sports, name, team, context.now)))
