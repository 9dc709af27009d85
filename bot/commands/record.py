"""/record: the strategies' public records."""

from collections.abc import Sequence
from math import inf

from sqlmodel import Session

from betting.errors import UserError
from betting.records.splits import Split
from betting.records.summary import Summary
from betting.words import N_
from bot.charts.bankroll import curve_chart
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply
from bot.core.routing import CommandContext, button, command
from bot.views import records as views
from bot.views.keyboards import rows
from bot.views.strategies import about_line
from storage.tips import journal, summaries


@command("record", N_("what each strategy has been worth"), rank=40)
@button("record")
def record(context: CommandContext, name: str) -> Reply:
    with context.bot.database.read() as session:
        caveats = _caveats(session, context)
    records = summaries.read(context.bot.database)
    names = list(dict.fromkeys([*context.bot.strategies, *records]))  # one that is no longer run keeps its record
    if name:
        chosen = _meant(name, names)
        return _one(context, chosen, records.get(chosen), len(names), caveats)
    ranked = sorted(names, key=lambda name: _rank(records.get(name)))
    followed = [name for name in ranked if name in context.chat.follows]
    others = [name for name in ranked if name not in followed and name in records]
    idle = [name for name in ranked if name not in followed and name not in records]
    said: list[Paragraph] = [[Bold(_("Public records")), *caveats]]
    for heading, group in ((_("What you follow"), followed), (_("Others, the best live CLV first"), others)):
        said += [[f"— {heading} —"]] if group else []
        said += [views.strategy_lines(name, records.get(name), len(names)) for name in group]
    if idle:
        said.append([_("No tips yet, so too early to tell: {strategies}.", strategies=", ".join(idle))])
    keys = [Button(name, f"record:{name}") for name in [*followed, *others]]
    return Reply([*said, views.method()], rows(keys, 2))


def _one(context: CommandContext, name: str, summary: Summary | None, rivals: int, caveats: Sequence[str]) -> Reply:
    title, *rest = views.strategy_lines(name, summary, rivals)
    said: list[Paragraph] = [[title, *filter(None, [about_line(name)]), *caveats], rest]
    if summary is None:
        return Reply(said)
    if summary.record.bets:
        said.append([views.money_line(summary.record)])
    if references := views.by_reference(summary.splits[Split.REFERENCE]):
        said.append(references)
    chart = curve_chart(summary.curve, _("{strategy}: live profit", strategy=name), simulated=context.bot.simulated)
    return Reply(said, attachment=Attachment("record.png", chart) if chart else None)


def _rank(summary: Summary | None) -> tuple[float, float]:
    clv, yield_ = (summary.record.clv, summary.record.yield_) if summary else (None, None)
    return -clv.mean if clv else inf, -yield_.mean if yield_ else inf


def _meant(typed: str, names: Sequence[str]) -> str:
    wanted = "/".join(typed.lower().replace("/", " ").split())
    fitting = [name for name in names if wanted in (name, name.partition("/")[2])]
    if len(fitting) != 1:
        raise UserError(
            "Which strategy do you mean? Send /record and one of: {strategies}.", strategies=", ".join(fitting or names)
        )
    return fitting[0]


def _caveats(session: Session, context: CommandContext) -> list[str]:
    said, moment = [], context.formatter.moment
    if context.bot.simulated:
        said.append(_("Simulated: the live figures say nothing of real betting."))
    elif journal.is_replay(session):
        said.append(_("Replay: this bot has run with a set clock, so these are not live tips."))
    return said + [
        _("Gap: tips from {start} to {end} were lost when a backup was put back.", start=moment(start), end=moment(end))
        for start, end in journal.gaps(session)
    ]
