"""/follow's screen, a sport at a time."""

from collections.abc import Collection, Sequence

from betting.sport import Sport
from betting.tips.strategies.singles import Backing
from bot.core.language import _
from bot.core.replies import Bold, Button, Paragraph, Reply
from bot.views.keyboards import rows, switch, tick
from bot.views.records import worth_line
from bot.views.strategies import about_line, sport_title


def screen(sport: Sport, sports: Sequence[Sport], followed: Collection[str]) -> Reply:
    names = [sport.full_name(strategy) for strategy in sport.strategies]
    experiments = [sport.full_name(strategy) for strategy in sport.strategies if isinstance(strategy, Backing)]
    said = [_strategy(name, followed) for name in names if name not in experiments]
    if experiments:
        said.append([_("Experiments: each day, the three bets where one model disagrees most with the odds.")])
        said += [_strategy(name, followed) for name in experiments]
    last = [_("Tap to follow or leave. /record shows how each has done live.")]
    if any(map(worth_line, names)):
        last.insert(0, _("CLV is how the odds compared with the closing odds. Below zero, expect to lose."))
    if elsewhere := sorted(name for name in followed if name not in names and _is_run(name, sports)):
        last.append(_("You also follow {strategies}.", strategies=", ".join(elsewhere)))
    switches = [switch(name, name in followed, "follow", name) for name in names]
    others = [Button(f"{sport_title(other)} ›", f"strategies:{other.name}") for other in sports if other is not sport]
    return Reply([*said, last], [*rows(switches, 2), *rows(others, 3), [Button(_("‹ Settings"), "settings")]])


def _strategy(name: str, followed: Collection[str]) -> Paragraph:
    return [Bold(tick(name, name in followed)), about_line(name), worth_line(name) or _("No backtest to go by.")]


def _is_run(strategy: str, sports: Sequence[Sport]) -> bool:
    return any(strategy.startswith(f"{sport.name}/") for sport in sports)
