"""What the operators are told without asking."""

from textwrap import shorten

from betting.notices import Backfill, Broken, HistoryRead, OperatorNotice, ReadingHistory, Recovered, SendLimit
from betting.problems import Problem
from bot.core.language import _, translated
from bot.views import numbers


def operator_line(notice: OperatorNotice) -> str:
    match notice:
        case Broken():
            return f"⚠️ {notice.component}: {problem_text(Problem(notice.problem, notice.values))}"
        case Recovered():
            return _("✅ {component} works again.", component=notice.component)
        case HistoryRead():
            return _("✅ All history is read: {sports}.", sports=", ".join(notice.sports))
        case ReadingHistory():
            reached = ", ".join(map(backfill_line, notice.backfills))
            return _(
                "⏳ Reading history: {reached}. A sport tips as soon as it has enough; /status shows more.",
                reached=reached,
            )
        case SendLimit():
            return _(
                "⚠️ Telegram's send limit will keep about {chats} chats from getting a tip that starts in "
                "{minutes} min. No bet counts for them. A channel reaches any number at once.",
                chats=numbers.whole(notice.chats),
                minutes=notice.minutes,
            )


def problem_text(problem: Problem) -> str:
    return shorten(translated(problem.template, problem.values), 300)


def backfill_line(backfill: Backfill) -> str:
    read, pages = numbers.whole(backfill.read), numbers.whole(backfill.read + backfill.owed)
    return _("{sport} {read} of {pages} pages", sport=backfill.sport, read=read, pages=pages)
