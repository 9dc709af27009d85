"""Notices: to a system's holders, after a restore, and to the operators."""

from betting.notes import English
from betting.notices import (
    Backfill,
    Broken,
    HistoryRead,
    Notice,
    ReadingHistory,
    Recovered,
    Restored,
    Scratched,
    SendLimit,
    SubscriptionLost,
)


def notice_lines(notice: Notice) -> list[str]:
    match notice:
        case Scratched():
            reserve = f"Reserve {notice.reserve} {notice.reserve_name}"
            who = reserve if notice.reserve else "The next horse in ATG's reserve order"
            return [
                f"{notice.game} {notice.venue}, leg {notice.leg}: {notice.number} {notice.name} is scratched.",
                f"{who} takes its place.",
            ]
        case Restored():
            return [
                f"This bot was put back to how it stood on {notice.as_of:%-d %B at %H:%M} UTC. Tips, bets and settings "
                "from after that are lost, and results since then will come again. /bankroll and /bets show what you "
                "hold now."
            ]
        case SubscriptionLost():
            return ["This bot was put back to a time when you were not subscribed. Send /start to get tips again."]
        case Broken():
            return [f"⚠️ {notice.component}: {notice.problem}"]
        case Recovered():
            return [f"✅ {notice.component} works again."]
        case HistoryRead():
            return [f"✅ All history is read: {', '.join(notice.sports)}."]
        case ReadingHistory():
            reached = ", ".join(map(backfill_line, notice.backfills))
            return [f"⏳ Reading history: {reached}. A sport tips as soon as it has enough; /status shows more."]
        case SendLimit():
            return [
                f"⚠️ Telegram's send limit will keep about {notice.chats:,} chats from getting a tip that starts in "
                f"{notice.minutes} min. No bet counts for them. A channel reaches any number at once."
            ]
        case English():
            return notice.text.splitlines()


def backfill_line(backfill: Backfill) -> str:
    return f"{backfill.sport} {backfill.read:,} of {backfill.read + backfill.owed:,} pages"
