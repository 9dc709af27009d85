"""A system that was handed in elsewhere: pasted after `/v85 played`, or sent as ATG's file."""

import re
from datetime import date

from betting.errors import UserError
from betting.pools.following import HeldSystem
from betting.pools.frames import frame_in
from betting.pools.games import rules_of
from bot.core.replies import Reply
from bot.core.routing import CommandContext, Handler, Route
from bot.trotting import saved_systems
from bot.trotting.syndicates import after_recording
from services import handed_in, rounds, system_bets
from services.access import Access
from services.systems import SPORT
from services.wording.language import Keywords
from services.wording.trotting import legs, systems

KEYWORDS = Keywords("handed in", "played")
DAY = re.compile(r"\b\d{4}-\d\d-\d\d\b")
MULTIPLIER = re.compile(r"(?<!\S)[x×] ?(\d{1,3})(?!\S)", re.IGNORECASE)


def answer(context: CommandContext, game: str, text: str) -> Reply | None:
    """Answer words that give a system that was played elsewhere. Return None if they are about something else."""
    first, *rest = text.split(maxsplit=1) or [""]
    if first.lower().rstrip(":") not in KEYWORDS.meanings:
        return None
    text = "".join(rest)
    day, times = DAY.search(text), MULTIPLIER.search(text)
    event = handed_in.round_meant(context, game, _date(day[0]) if day else None)
    count = rules_of(event.competition, event.day).legs
    frame, others = frame_in(MULTIPLIER.sub("", DAY.sub("", text, count=1), count=1), count)
    if frame is None:
        raise UserError("Paste the coupon, like /{game} played 1,7 / 5 / …, or send me ATG's file.", game=game.lower())
    if others:
        raise UserError("I saved nothing, as “{text}” is no part of a coupon.", text=others[:40])
    return _followed(context, handed_in.from_frame(context, event, frame, int(times[1]) if times else 1))


def sent_file(data: bytes | UserError) -> Route:
    """Return the route of ATG's XML file. In place of its bytes can come why they were not fetched."""

    def add(context: CommandContext, _words: str) -> Reply:
        if isinstance(data, UserError):
            raise data
        return _followed(context, handed_in.from_file(context, data))

    return Route(Handler(add, Access.MEMBER, sport=SPORT), "")


def _followed(context: CommandContext, saved: HeldSystem) -> Reply:
    """Record a handed-in system at once in a private chat. In a group it waits for an admin to press its button."""
    if not context.is_private:
        return saved_systems.shown(context, saved)
    own = system_bets.record(context, saved.system.event, saved.digest)
    recorded, now = after_recording(context, own), rounds.leg_by_leg(context, saved.system.event, only=own.bet.id)
    if now.run:
        return Reply([*recorded.paragraphs, *legs.round_so_far(now, with_coupons=True)], recorded.buttons)
    system = rounds.as_it_stands(context, saved.system, now.event)
    return Reply([*recorded.paragraphs, systems.coupon(system, context.formatter, now.event)], recorded.buttons)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise UserError("“{text}” is no date.", text=text) from None
