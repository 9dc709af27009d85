"""Notices: to a system's holders, after a restore, and to the operators."""

from babel.dates import format_date

from betting.notices import Notice, Restored, Scratched, SubscriptionLost
from bot.core.language import _, spoken
from bot.views.operator_notices import operator_line


def notice_lines(notice: Notice) -> list[str]:
    match notice:
        case Scratched():
            return _scratched(notice)
        case Restored():
            return [_restored(notice)]
        case SubscriptionLost():
            return [_("This bot was put back to a time when you were not subscribed. Send /start to get tips again.")]
        case _:
            return operator_line(notice).splitlines()


def _scratched(notice: Scratched) -> list[str]:
    scratched = _(
        "{game} {venue}, leg {leg}: {number} {name} is scratched.",
        game=notice.game,
        venue=notice.venue,
        leg=notice.leg,
        number=notice.number,
        name=notice.name,
    )
    if notice.varies:
        return [scratched, _("In your reduced system, each coupon's own reserve takes its place.")]
    if notice.reserve:
        reserve = _("Reserve {number} {name} takes its place.", number=notice.reserve, name=notice.reserve_name)
        return [scratched, reserve]
    return [scratched, _("The next horse in ATG's reserve order takes its place.")]


def _restored(notice: Restored) -> str:
    return _(
        "This bot was put back to how it stood on {day} at {time} UTC. Tips, bets and settings from after that are "
        "lost, and results since then will come again. /bankroll and /bets show what you hold now.",
        day=format_date(notice.as_of, "d MMMM", locale=spoken()),
        time=f"{notice.as_of:%H:%M}",
    )
