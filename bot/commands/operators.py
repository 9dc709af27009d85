"""For TIPSTER_ADMINS alone: /status, /run, /alias and /merge."""

from betting.errors import UserError
from betting.words import N_
from bot.core.replies import Reply, say
from bot.core.routing import CommandContext, command
from bot.views import names as name_views
from bot.views import status as views
from services import operators
from services.access import Access
from services.parsing.keywords import in_english
from services.wording.language import _
from services.wording.strategies import sport_title

ALIAS = N_("/alias THEIR NAME = OUR TEAM")
UNDO = N_("/alias undo THEIR NAME")


@command("status", N_("sports, sources, jobs and outbox"), Access.OPERATOR)
def status(context: CommandContext, _words: str) -> Reply:
    hint = _("/run JOB starts a job now, and /alias lists unknown and learnt names.")
    return Reply([*views.status(*operators.status(context), context.formatter, _(ALIAS)), [hint]])


@command("run", N_("start a job now"), Access.OPERATOR)
def run(context: CommandContext, words: str) -> Reply:
    typed = words.lower().replace("/", " ").split()  # in either order, as /status writes "football collect"
    titles = {sport_title(sport).lower(): sport.name for sport in context.bot.sports}
    job, sports = operators.start_job(context, {titles.get(word, word) for word in typed})
    if sports:
        return say(_("Starting {job} for {sports}. /status shows how it went.", job=job, sports=", ".join(sports)))
    return say(_("Starting {job}. /status shows how it went.", job=job))


@command("alias", N_("teams' names: list, add or undo"), Access.OPERATOR)
def alias(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply(name_views.listing(*operators.unknown_names_and_aliases(context), _(ALIAS), _(UNDO)))
    name, equals, team = words.partition("=")
    if equals:
        return say(name_views.added(name, *operators.add_alias(context, name, team)))
    verb, _space, undone = words.partition(" ")
    if in_english(verb) == "undo":
        return say(name_views.undone(undone, operators.undo_alias(context, undone)))
    raise UserError(
        "Write it like this: /alias Wolverhampton Wanderers = Wolves. To take one back: {undo}", undo=_(UNDO)
    )


@command("merge", N_("make one team of two"), Access.OPERATOR)
def merge(context: CommandContext, words: str) -> Reply:
    name, equals, team = words.partition("=")
    if not equals:
        raise UserError("Write the name that is to go, and then the one to keep: /merge Atl. Madrid = Ath Madrid")
    return say(name_views.merged(*operators.merge_teams(context, name, team)))
