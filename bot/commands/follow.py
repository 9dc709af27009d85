"""/follow: which strategies a chat gets tips from, a sport at a time."""

from collections.abc import Collection

from betting.records.strategy_wording import ABOUT_EXPERIMENTS, is_experiment
from betting.words import N_
from bot.commands.teams import team
from bot.core.replies import Bold, Button, Paragraph, Reply
from bot.core.routing import SWITCH, CommandContext, button, command
from bot.views.keyboards import rows, switch, tick
from bot.views.records import backtest_lines
from services import preferences
from services.access import Access
from services.names import plain
from services.parsing.keywords import ANY, in_english
from services.search import TeamNames
from services.wording.language import _
from services.wording.strategies import about_line, sport_title, strategy_name, strategy_names


@command("follow", N_("choose sports and strategies"), rank=60)
def follow(context: CommandContext, words: str) -> Reply:
    for sport in context.bot.sports:
        if plain(words) in (sport.name, plain(sport_title(sport))):
            return screen(context, sport.name)
    may_be_team = words and in_english(words) not in ANY
    if may_be_team and context.is_private and TeamNames(context).like(words):  # a group's /team is for admins
        return team(context, words)
    return screen(context, "")


@button("follow", f"{SWITCH}:(.*)", Access.OWNER, edits=True)
def toggle(context: CommandContext, state: str, name: str) -> Reply:
    preferences.follow(context, [name], state == "on")
    return screen(context, name.partition("/")[0], is_experiment(name))


@button("experiments", edits=True)
def experiments(context: CommandContext, wanted: str) -> Reply:
    return screen(context, wanted, True)


@button("strategies", edits=True)
def screen(context: CommandContext, wanted: str, of_experiments: bool = False) -> Reply:
    sports, followed = context.bot.sports, context.chat.follows
    sport = next((sport for sport in sports if sport.name == wanted), sports[0])
    every = [sport.full_name(strategy) for strategy in sport.strategies]
    names = [name for name in every if is_experiment(name) == of_experiments]
    said = [_strategy(name, followed) for name in names]
    last = [_("Tap to follow or leave. /record shows how each has done live.")]
    if any(map(backtest_lines, names)):
        last.insert(0, _("CLV is how the odds compared with the closing odds. Below zero, expect to lose."))
    if elsewhere := sorted(followed & context.bot.strategies.keys() - set(names)):
        last.append(_("You also follow: {strategies}.", strategies=strategy_names(elsewhere)))
    keys = rows([switch(strategy_name(name), name in followed, "follow", name) for name in names], 1)
    if of_experiments:
        back = Button(f"‹ {sport_title(sport)}", f"strategies:{sport.name}")
        return Reply([[_(ABOUT_EXPERIMENTS)], *said, last], [*keys, [back]])
    if names != every:
        keys.append([Button(_("Experiments ›"), f"experiments:{sport.name}")])
    others = [Button(f"{sport_title(other)} ›", f"strategies:{other.name}") for other in sports if other is not sport]
    return Reply([*said, last], [*keys, *rows(others, 3), [Button(_("‹ Settings"), "settings")]])


def _strategy(name: str, followed: Collection[str]) -> Paragraph:
    worth = " · ".join(backtest_lines(name)) or _("No backtest to go by.")
    return [Bold(tick(strategy_name(name), name in followed)), about_line(name), worth]
