"""The bot's health, for its operators: in the chat, and on the command line."""

from collections.abc import Sequence
from datetime import timedelta
from textwrap import shorten

from betting.edge.fits import Fit
from betting.events.events import FORECAST_HORIZON
from betting.sport import Sport
from betting.words import N_
from bot.core.replies import Bold, Paragraph
from bot.views import edges
from bot.views.names import unknown_names
from bot.views.notices import backfill_line, problem_text
from services.wording import numbers
from services.wording.formatting import Formatter
from services.wording.language import _, ngettext
from services.wording.strategies import sport_title
from storage.db.tables import UnknownNameRow
from storage.status.health import Activity, Component, Health
from storage.status.readiness import Outlook, Stage

MOST_NAMES = 15
ACTIVITIES = {
    Activity.NO_HISTORY: ("✅", N_("none of its history is there")),
    Activity.EMPTY: ("⏳", N_("it answers, but has given nothing yet")),
    Activity.UNREAD: ("⏳", N_("not read yet")),
    Activity.IDLE: ("💤", N_("idle, as none of its matches is known to be coming")),
}

Outlooks = Sequence[tuple[Sport, Outlook]]


def status(
    health: Health, outlooks: Outlooks, unknown: Sequence[UnknownNameRow], fits: Sequence[Fit],
    formatter: Formatter, alias: str,
) -> list[Paragraph]:  # fmt: skip
    """Write the report on the bot's health. `alias` is the command that adds an alias, in the chat or the shell."""
    subscribers = ngettext("{count} subscriber", "{count} subscribers", health.subscribers)
    head = [Bold(_verdict(health, outlooks)), subscribers, _outbox_line(health)]
    if health.backlog:
        head.append(
            ngettext(
                "⚠️ The send limit will keep {count} chat from getting a tip in time.",
                "⚠️ The send limit will keep {count} chats from getting a tip in time.",
                health.backlog.chats,
            )
        )
    sections = {
        _("Sports"): [
            _sport_line(sport, outlook, sport.name in health.unread, formatter) for sport, outlook in outlooks
        ],
        _("Silent, as their offers do not beat the close"): edges.silent_lines(fits),
        _("Sources"): [_source_line(part, formatter) for part in health.sources],
        _("Reading history"): [f"⏳ {backfill_line(backfill)}" for backfill in health.backfills if backfill.owed],
        _("Jobs"): [_job_line(part, formatter) for part in health.jobs],
        _("Unknown names"): unknown_names(unknown, alias, MOST_NAMES),
    }
    return [head, *([Bold(title), *lines] for title, lines in sections.items() if lines)]


def _verdict(health: Health, outlooks: Outlooks) -> str:
    if health.problems:
        return ngettext("⚠️ {count} problem", "⚠️ {count} problems", health.problems)
    if not health.jobs and not health.sources:
        return _("No job has run yet.")
    if health.is_well and all(outlook.stage is Stage.READY for _sport, outlook in outlooks):
        return _("✅ All is well")
    return _("⏳ Not everything is working yet")


def _sport_line(sport: Sport, outlook: Outlook, is_unread: bool, formatter: Formatter) -> str:
    title = sport_title(sport)
    if outlook.stage is Stage.READY and is_unread:
        return _joined(f"⏳ {title}", _("loading"), _("some of its sources are not read yet"))
    if outlook.stage is Stage.READY:
        return _joined(f"✅ {title}", _("ready"), _next_tips(outlook, formatter))
    if outlook.stage is Stage.TRAINING:
        return _joined(f"⏳ {title}", _("training"), _("tips follow once that is done"))
    if outlook.results >= sport.minimum_history:
        return _joined(f"⏳ {title}", _("loading"), _next_tips(outlook, formatter))
    held, needed = numbers.whole(outlook.results), numbers.whole(sport.minimum_history)
    begin = _("tips begin at {needed} results; {held} so far", needed=needed, held=held)
    return _joined(f"⏳ {title}", _("loading"), begin)


def _next_tips(outlook: Outlook, formatter: Formatter) -> str:
    if outlook.next_tips:
        return _("next tips due {when}", when=formatter.moment(outlook.next_tips))
    if outlook.next_start:
        return _("next tips when new prices come; next start {when}", when=formatter.moment(outlook.next_start))
    return _("no tips due, as nothing is listed for the next {days} days", days=FORECAST_HORIZON.days)


def _outbox_line(health: Health) -> str:
    waiting = ngettext("{count} chat waiting", "{count} chats waiting", health.waiting)
    if fault := health.outbox.fault:
        return _joined("⚠️ " + _("outbox"), problem_text(fault), waiting)
    return _joined("✅ " + _("outbox"), waiting if health.waiting else _("empty"))


def _source_line(part: Component, formatter: Formatter) -> str:
    if part.fault:
        return _problem_line(part, formatter)
    read = _("read {ago}", ago=_ago(formatter.now - part.worked_at)) if part.worked_at else ""
    if part.activity is Activity.WORKING:
        return _joined(f"✅ {part.name}", read, _note(part))
    mark, activity = ACTIVITIES[part.activity]
    return _joined(f"{mark} {part.name}", _(activity), read, _note(part))


def _job_line(part: Component, formatter: Formatter) -> str:
    if part.fault:
        return _problem_line(part, formatter)
    if part.worked_at is None:
        return _joined(f"⏳ {part.name}", _("has not run yet"))
    return _joined(f"✅ {part.name}", _("ran {ago}", ago=_ago(formatter.now - part.worked_at)), _note(part))


def _problem_line(part: Component, formatter: Formatter) -> str:
    assert part.fault is not None
    last_good = _("last good {ago}", ago=_ago(formatter.now - part.worked_at)) if part.worked_at else ""
    return _joined(f"⚠️ {part.name}", problem_text(part.fault), last_good, _note(part))


def _note(part: Component) -> str:
    return shorten(part.note, 80, placeholder="…")


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _ago(age: timedelta) -> str:
    minutes = age // timedelta(minutes=1)
    if minutes < 1:
        return _("just now")
    if minutes < 120:
        return _("{minutes} min ago", minutes=minutes)
    if age.days < 2:
        return _("{hours} h ago", hours=minutes // 60)
    return _("{days} days ago", days=age.days)
