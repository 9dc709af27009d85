"""Notices: to a system's holders, after a restore, and to the operators."""

from textwrap import shorten

from babel.dates import format_date

from betting.notices import (
    Backfill,
    Broken,
    EdgeStanding,
    HistoryRead,
    Notice,
    ReadingHistory,
    Recovered,
    Restored,
    Scratched,
    SendLimit,
    SubscriptionLost,
)
from betting.problems import Problem
from betting.words import N_
from bot.views import edges
from services.wording import numbers
from services.wording.language import _, spoken

READING_HISTORY = N_("⏳ Reading history: {reached}. A sport tips as soon as it has enough; /status shows more.")
SEND_LIMIT = N_(
    "⚠️ Telegram's send limit will keep about {chats} chats from getting a tip that starts in {minutes} min. "
    "No bet counts for them. A channel reaches any number at once."
)


def notice_lines(notice: Notice) -> list[str]:
    match notice:
        case Scratched():
            return [scratched_horse(notice), replacement(notice)]
        case Restored():
            return [_restored(notice)]
        case SubscriptionLost():
            return [_("This bot was put back to a time when you were not subscribed. Send /start to get tips again.")]
        case Broken():
            return [f"⚠️ {notice.component}: {problem_text(Problem(notice.problem, notice.values))}"]
        case Recovered():
            return [_("✅ {component} works again.", component=notice.component)]
        case HistoryRead():
            return [_("✅ All history is read: {sports}.", sports=", ".join(notice.sports))]
        case ReadingHistory():
            return [_(READING_HISTORY, reached=", ".join(map(backfill_line, notice.backfills)))]
        case SendLimit():
            return [_(SEND_LIMIT, chats=numbers.whole(notice.chats), minutes=notice.minutes)]
        case EdgeStanding():
            return [*edges.changed(notice.fit, notice.was_silent)]


def scratched_horse(notice: Scratched) -> str:
    return _(
        "{game} {venue}, leg {leg}: {number} {name} is scratched.",
        game=notice.game,
        venue=notice.venue,
        leg=notice.leg,
        number=notice.number,
        name=notice.name,
    )


def replacement(notice: Scratched) -> str:
    if notice.varies:
        return _("Each coupon's own reserve takes its place.")
    if notice.reserve:
        return _("Reserve {number} {name} takes its place.", number=notice.reserve, name=notice.reserve_name)
    return _("The next horse in ATG's reserve order takes its place.")


def _restored(notice: Restored) -> str:
    return _(
        "This bot was put back to how it stood on {day} at {time} UTC. Tips, bets and settings from after that are "
        "lost, and results since then will come again. /bankroll and /bets show what you hold now.",
        day=format_date(notice.as_of, "d MMMM", locale=spoken()),
        time=f"{notice.as_of:%H:%M}",
    )


def problem_text(problem: Problem) -> str:
    return shorten(_(problem.template, **problem.values), 300)


def backfill_line(backfill: Backfill) -> str:
    read, pages = numbers.whole(backfill.read), numbers.whole(backfill.read + backfill.owed)
    return _("{sport} {read} of {pages} pages", sport=backfill.sport, read=read, pages=pages)
