"""/tips, /slip and /value, the [Details] of any list of picks, and the bets that await a result."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from betting.words import N_
from bot.commands.match import match, names_a_match
from bot.core.replies import Button, Paragraph, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing.days import day_in
from bot.views import digest, picks
from bot.views import tips as views
from services import bankroll, readiness, search, tips
from services.names import plain
from services.open_tips import SLIP
from services.parsing.keywords import ANY, in_english
from services.tips import Scope, StandingTips
from services.wording.language import _, ngettext
from services.wording.strategies import delay_lines, rhythm_lines, sport_title
from services.wording.trotting import systems

MOST_FORECASTS = 10
MOST_WITH_BUTTONS = 8  # value tips; more would fill the screen


@command("tips", N_("the open tips"), rank=10)
def open_tips(context: CommandContext, _words: str) -> Reply:
    return turn_tips(context, "tips", "0")


@command("slip", N_("the oracles' bet slip"), sport="football", rank=11)
def slip(context: CommandContext, _words: str) -> Reply:
    return turn_tips(context, "slip", "0")


@command("value", N_("what is value now, best first"), rank=10)
def value(context: CommandContext, words: str) -> Reply:
    day, named = day_in(words, context.today)
    if names_a_match(context, named):
        return match(context, named)
    standing = tips.value_now(context, _scope(context, named, day))
    strategies = [name for name in context.bot.strategies if name.endswith("/value")]
    delays = readiness.delays(context, context.bot.sports_of(strategies), strategies)
    said, buttons = _value(standing, context)
    if quoted := tips.still_quoted(context, standing.was_value):
        said.append(views.being_checked(quoted, context.formatter))
    remarks = _remarks(len(standing.was_value), standing.filtered_out)
    if not (said or remarks) and len(delays) < max(len(context.bot.match_sports), 1):
        if words:
            remarks = [_("Nothing is value for “{words}” just now. /value shows all that is.", words=words[:40])]
        elif _is_choosy(context):
            remarks = [_("Nothing is value at your bookmakers and in your leagues just now (/settings).")]
        else:
            remarks = [_("Nothing is value just now. Value is rare, and often gone within the hour.")]
    return Reply([*said, *filter(None, [[*remarks, *delay_lines(delays)]])], buttons)


@button("picks", f"{NUMBER}:{NUMBER}")
def turn_picks(context: CommandContext, first_tip: str, page: str) -> Reply:
    """Show a pushed list of picks in detail. Page 0 opens a new message, as the list's own may hold a seal."""
    told, told_at = tips.told_picks(context, int(first_tip))
    formatter = replace(context.formatter, now=told_at)
    return Reply(*picks.details(told, int(page) or 1, f"picks:{first_tip}", formatter), edit=bool(int(page)))


@button("awaiting")
def awaiting(context: CommandContext, _argument: str) -> Reply:
    return Reply([digest.awaiting(bankroll.awaiting(context), context.formatter)])


@button("tips", f"(tips|slip):{NUMBER}", edits=True)
def turn_tips(context: CommandContext, asked: str, page: str) -> Reply:
    strategies = context.bot.running.keys() & ({SLIP} if asked == "slip" else context.chat.follows)
    if not strategies:
        return say(_("You follow no strategy, so you get no tips. Choose one with /follow."))
    standing, formatter = tips.standing(context, strategies), context.formatter
    is_slip = asked == "slip"
    listed = list({pick.id: pick for pick in (*standing.picks, *standing.slip) if not pick.wager.value}.values())
    if int(page) and listed:
        said, buttons = picks.details(listed, int(page), f"tips:{asked}", formatter)
        return Reply(said, [*buttons, [Button(_("‹ Back"), f"tips:{asked}:0")]])
    said, buttons = ([], []) if is_slip else _value(standing, context)
    said += [*picks.brief(standing.picks, formatter), *picks.slip(standing.slip, formatter)]
    said += [systems.coupon(system, formatter, standing.rounds.get(system.event)) for system in standing.systems]
    if standing.gone:
        said.append(views.gone_lines(standing.gone, formatter))
    sports = context.bot.sports_of(strategies)
    delays, remarks = readiness.delays(context, sports, strategies), _remarks(standing.undecided, standing.filtered_out)
    if is_slip and standing.opposed:
        remarks.append(_left_out(standing.opposed))
    if not (said or remarks):
        delayed = {sport.name for sport, _delay in delays}
        remarks = [] if delays else [_no_tips(context)]
        remarks += rhythm_lines([sport for sport in sports if sport.name not in delayed])
    if delays or remarks:
        said.append([*delay_lines(delays), *remarks])
    for sport in () if is_slip else sports:
        if unpriced := tips.unpriced(context, sport):
            said.append(views.forecasts_only(unpriced[:MOST_FORECASTS], formatter))
    if listed:
        buttons.append([picks.details_button(f"tips:{asked}:1")])
    return Reply(said, buttons)


def _scope(context: CommandContext, named: str, day: date | None) -> Scope:
    """Read the name of a sport, a league or a team."""
    if not named or in_english(named) in ANY:
        return Scope(day=day)
    for sport in context.bot.match_sports:
        if plain(named) in (sport.name, plain(sport_title(sport))):
            return Scope(leagues=sport.competitions, day=day)
    fitting, leagues = search.teams_or_leagues(context, named)
    return Scope(leagues, fitting, day)


def _value(standing: StandingTips, context: CommandContext) -> tuple[list[Paragraph], list[Sequence[Button]]]:
    numbered, formatter = list(enumerate(standing.value, 1)), context.formatter
    said = [views.value_in_list(tip, formatter, number) for number, tip in numbered]
    keys = [views.value_buttons(tip.id, tip.wager, number, tip.link) for number, tip in numbered[:MOST_WITH_BUTTONS]]
    in_app = [[Button(_("Open in the app"), screen="/value")]] if keys and context.bot.app_url else []
    return said, [*keys, *in_app]


def _remarks(undecided: int, filtered_out: int) -> list[str]:
    being_checked = ngettext(
        "The prices of {count} tip are being checked. Ask again in a moment.",
        "The prices of {count} tips are being checked. Ask again in a moment.",
        undecided,
    )
    outside_filters = ngettext(
        "{count} value tip is outside your filters (/settings).",
        "{count} value tips are outside your filters (/settings).",
        filtered_out,
    )
    return [line for line, count in ((being_checked, undecided), (outside_filters, filtered_out)) if count]


def _left_out(count: int) -> str:
    return ngettext(
        "{count} of the oracles' bets is left out, as it opposes a tip that you hold.",
        "{count} of the oracles' bets are left out, as they oppose tips that you hold.",
        count,
    )


def _no_tips(context: CommandContext) -> str:
    if _is_choosy(context):
        return _("No tip is open at your bookmakers and in your leagues (/settings).")
    return _("No tip is open just now.")


def _is_choosy(context: CommandContext) -> bool:
    return bool(context.preferences.bookmakers or context.preferences.muted)
