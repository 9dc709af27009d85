"""/tips, /slip and /value, and the [Details] of any list of picks."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from sqlmodel import Session

from betting.events.events import TIP_HORIZON
from betting.forecasts.board import BLEND
from betting.forecasts.forecasts import MatchForecast
from betting.sport import Sport
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.words import N_
from bot.core.readiness import not_ready_line
from bot.core.replies import Button, Paragraph, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.delivery import pick_lists
from bot.standing_tips import StandingTips, standing_tips
from bot.trotting import systems
from bot.views import picks, tips
from bot.views.strategies import rhythm_line
from storage.events import facts, forecasts

SLIP = "football/oracle-slip"
MOST_FORECASTS = 10
MOST_WITH_BUTTONS = 8  # value tips; more would fill the screen


@command("tips", N_("the open tips"), rank=10)
def open_tips(context: CommandContext, _words: str) -> Reply:
    return _tips(context, "tips", page=0)


@command("slip", N_("the oracles' bet slip"), sport="football", rank=11)
def slip(context: CommandContext, _words: str) -> Reply:
    return _tips(context, "slip", page=0)


@command("value", N_("what is value now, best first"), rank=10)
def value(context: CommandContext, _words: str) -> Reply:
    """From every strategy for matches, followed or not."""
    strategies = [name for name, strategy in context.bot.strategies.items() if isinstance(strategy, FixedOdds)]
    with context.bot.database.read() as session:
        standing = standing_tips(session, context.bot, context.chat, strategies, context.now)
        waiting = _not_ready(session, context, [name for name in strategies if name.endswith("/value")])
    said, buttons = _value(standing, context)
    remarks = _remarks(standing.undecided_value, standing.filtered_out)
    if not (said or remarks) and len(waiting) < max(len(_sports(context, strategies)), 1):
        remarks = [tips.no_value(is_choosy=_is_choosy(context))]
    return Reply([*said, *filter(None, [[*remarks, *waiting.values()]])], buttons)


@button("tips")
def turn_tips(context: CommandContext, argument: str) -> Reply:
    asked = re.fullmatch(r"(tips|slip):([0-9]{1,3})", argument)
    return replace(_tips(context, asked[1], int(asked[2])), edit=True) if asked else out_of_date(context)


@button("picks")
def turn_picks(context: CommandContext, argument: str) -> Reply:
    if asked := re.fullmatch(r"([0-9]{1,12}):([0-9]{1,3})", argument):
        with context.bot.database.read() as session:
            if reply := pick_lists.rebuilt(session, context.chat_id, int(asked[1]), int(asked[2]), context.formatter):
                return reply
    return out_of_date(context)


def _tips(context: CommandContext, asked: str, page: int) -> Reply:
    """At the prices of this moment, with the bets that the chat holds on them."""
    strategies = context.bot.strategies.keys() & ({SLIP} if asked == "slip" else context.chat.follows)
    if not strategies:
        return say(tips.follows_nothing())
    formatter, sports = context.formatter, _sports(context, strategies)
    with context.bot.database.read() as session:
        standing = standing_tips(session, context.bot, context.chat, strategies, context.now)
        if page and standing.picks:
            return Reply(*picks.details(standing.picks, page, f"tips:{asked}", formatter))
        waiting = _not_ready(session, context, strategies)
        unpriced = list(_unpriced(session, context, sports)) if asked == "tips" else []
        rounds = facts.by_id(session, [system.event for system in standing.systems], context.now)
    said, buttons = _value(standing, context)
    said += picks.brief(standing.picks, formatter)
    said += [systems.coupon(system, formatter, rounds.get(system.event)) for system in standing.systems]
    if standing.gone:
        said.append(tips.gone_lines(standing.gone, formatter))
    remarks = _remarks(standing.undecided, standing.filtered_out)
    if not (said or remarks) and (ready := [sport for sport in sports if sport.name not in waiting]):
        remarks = [*([] if waiting else [tips.no_tips(is_choosy=_is_choosy(context))]), *map(rhythm_line, ready)]
    if standing.picks:
        buttons.append([picks.details_button(f"tips:{asked}")])
    return Reply([*said, *filter(None, [[*waiting.values(), *remarks]]), *unpriced], buttons)


def _value(standing: StandingTips, context: CommandContext) -> tuple[list[Paragraph], list[Sequence[Button]]]:
    numbered = list(enumerate(standing.value, 1))
    said = [tips.value_in_list(tip.wager, tip.held, context.formatter, number) for number, tip in numbered]
    return said, [tips.value_buttons(tip.id, tip.wager, number) for number, tip in numbered[:MOST_WITH_BUTTONS]]


def _remarks(undecided: int, filtered_out: int) -> list[str]:
    counts = (tips.being_checked, undecided), (tips.outside_filters, filtered_out)
    return [worded(count) for worded, count in counts if count]


def _not_ready(session: Session, context: CommandContext, strategies: Collection[str]) -> dict[str, str]:
    """By sport: why these strategies cannot tip yet."""
    lines = {}
    for sport in _sports(context, strategies):
        models = [model for each in sport.strategies if sport.full_name(each) in strategies for model in each.models]
        if line := not_ready_line(session, sport, context.now, models):
            lines[sport.name] = line
    return lines


def _unpriced(session: Session, context: CommandContext, sports: Sequence[Sport]) -> Iterator[Paragraph]:
    """Where a sport has no price at all, its forecasts stand in for its tips."""
    for sport in sports:
        if sport.match_format is None:
            continue
        board = forecasts.board(session, sport, context.now, TIP_HORIZON)
        if any(event.quotes for event in board.events.values()):
            continue
        coming = [
            (event, forecast)
            for event in board.events.values()
            if isinstance(forecast := board.forecasts[BLEND].get(event.id), MatchForecast)
            and not event.called_off
            and event.competition not in context.chat.preferences.muted
        ]
        if coming:
            yield tips.forecasts_only(sport, coming[:MOST_FORECASTS], context.formatter)


def _is_choosy(context: CommandContext) -> bool:
    return bool(context.chat.preferences.bookmakers or context.chat.preferences.muted)


def _sports(context: CommandContext, strategies: Collection[str]) -> list[Sport]:
    return [sport for sport in context.bot.sports if any(name.startswith(f"{sport.name}/") for name in strategies)]
