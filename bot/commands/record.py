"""/record: the strategies' public records."""

from collections.abc import Sequence
from math import inf

from sqlmodel import Session

from betting.errors import UserError
from betting.money import shown
from betting.record import Record
from betting.splits import Split
from betting.summary import Summary, summarise
from bot.booking import OWN_PICKS
from bot.charts import curve_chart
from bot.replies import Attachment, Bold, Button, Paragraph, Reply
from bot.routing import CommandContext, button, command
from bot.views.keyboards import rows
from bot.views.records import by_reference, figures, profit_line
from bot.views.strategies import about_line
from storage import journal, own_picks, summaries

METHOD = "Ranked by CLV, the earliest sign of skill. ± is a 95% interval; stakes are from a constant 10,000."


@command("record", "what each strategy has been worth", rank=40)
@button("record")
def record(context: CommandContext, name: str) -> Reply:
    with context.bot.database.read() as session:
        caveats = _caveats(session, context)
        own = [bet for bet in own_picks.of_chat(session, context.chat_id) if bet.strategy == OWN_PICKS]
    records = summaries.read(context.bot.database)
    if own:
        records[OWN_PICKS] = summarise(own)
    names = list(dict.fromkeys([*context.bot.strategies, *records]))  # one that is no longer run keeps its record
    if name:
        chosen = _meant(name, names)
        return _one(context, chosen, records.get(chosen) or summarise([]), len(names), caveats)
    ranked = sorted(records, key=lambda name: (_rank(records[name].record), name))
    said: list[Paragraph] = [[Bold("Public records"), *caveats]]
    said += [_summary(f"{place}. {name}", records[name], len(names)) for place, name in enumerate(ranked, 1)]
    if idle := [name for name in names if name not in records]:
        said.append([f"No tips yet, so too early to tell: {', '.join(idle)}."])
    keys = [Button(name, f"record:{name}") for name in ranked]
    return Reply([*said, [METHOD]] if ranked else said, rows(keys, 2))


def _one(context: CommandContext, name: str, summary: Summary, rivals: int, caveats: Sequence[str]) -> Reply:
    strategy, summed = context.bot.strategies.get(name), summary.record
    title, *rest = _summary(name, summary, rivals)
    about = [about_line(name)] if strategy else []
    money = f"Staked {shown(summed.staked)} · deepest fall {shown(summed.deepest_fall)}"
    chart = curve_chart(summary.curve, f"{name}: profit" + " (simulated)" * context.bot.simulated)
    picture = Attachment("record.png", chart) if chart else None
    references = by_reference(summary.splits[Split.REFERENCE])
    said: list[Paragraph] = [[title, *about, *caveats], [*rest[:-1], money, rest[-1]], references]
    return Reply([paragraph for paragraph in said if paragraph], attachment=picture)


def _summary(title: str, summary: Summary, rivals: int) -> list[str]:
    record = summary.record
    return [Bold(title), profit_line(record), *figures(record), f"Verdict: {summary.verdict(rivals).words}"]


def _rank(record: Record) -> tuple[float, float]:
    return -record.clv.mean if record.clv else inf, -record.yield_.mean if record.yield_ else inf


def _meant(typed: str, names: Sequence[str]) -> str:
    wanted = "/".join(typed.lower().replace("/", " ").split())
    fitting = [name for name in names if wanted in (name.replace(" ", "/"), name.partition("/")[2])]
    if len(fitting) != 1:
        raise UserError(f"Which strategy do you mean? Send /record and one of: {', '.join(fitting or names)}.")
    return fitting[0]


def _caveats(session: Session, context: CommandContext) -> list[str]:
    said = []
    if context.bot.simulated:
        said.append("Simulated: these figures say nothing of real betting.")
    elif journal.is_replay(session):
        said.append("Replay: this bot has run with a set clock, so these are not live tips.")
    gaps = [
        f"{context.formatter.moment(start)} to {context.formatter.moment(end)}" for start, end in journal.gaps(session)
    ]
    return said + [f"Gap: tips from {gap} were lost when a backup was put back." for gap in gaps]
