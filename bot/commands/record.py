"""/record and /proof: the strategies' public records, and the file with which anyone can check them."""

from collections.abc import Sequence

from betting.errors import UserError
from betting.records.summary import Summary, rank
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply
from bot.core.routing import CommandContext, button, command
from bot.views import edges
from bot.views import records as views
from bot.views.keyboards import rows
from bot.views.numbers import amount
from bot.views.strategies import about_line
from services import records


@command("record", N_("what each strategy has been worth"), rank=40)
@button("record")
def record(context: CommandContext, name: str) -> Reply:
    public = records.public(context)
    summaries, caveats = public.summaries, _caveats(context, public)
    if name:
        chosen = _meant(name, list(summaries))
        return _one(context, chosen, summaries[chosen], len(summaries), caveats)
    ranked = sorted(summaries, key=lambda name: rank(summaries[name]))
    followed = [name for name in ranked if name in context.chat.follows]
    others = [name for name in ranked if name not in followed and summaries[name]]
    idle = [name for name in ranked if name not in followed and not summaries[name]]
    said: list[Paragraph] = [[Bold(_("Public records")), *caveats]]
    for heading, group in ((_("What you follow"), followed), (_("Others, the best live CLV first"), others)):
        said += [[f"— {heading} —"]] if group else []
        said += [views.strategy_lines(name, summaries[name], len(summaries)) for name in group]
    if idle:
        said.append([_("No tips yet, so too early to tell: {strategies}.", strategies=", ".join(idle))])
    keys = [Button(name, f"record:{name}") for name in [*followed, *others]]
    method = [
        _("CLV is how far the odds taken beat the closing price: the earliest sign of skill. ± is a 95% interval."),
        _("Live tips stake from a constant 10,000. A backtest replays past matches, and is no promise."),
    ]
    return Reply([*said, method], [*rows(keys, 2), [Button(_(edges.TITLE), "claims")]])


@button("claims")
def claims(context: CommandContext, _data: str) -> Reply:
    title, *rest = edges.overview(records.fits(context))
    return Reply([[*title, *_caveats(context, records.public(context))], *rest])


@command("proof", N_("the record, as a file that anyone can check"), rank=41)
def proof(context: CommandContext, _words: str) -> Reply:
    seal, file, content = records.proof(context)
    said = [
        _("This file is every tip and result. Each line holds a fingerprint of the last, so none can change unseen."),
        _("A seal is one line's fingerprint. Save one from an old message, and it pins all that came before it."),
        _(
            "Check with a seal that you saved earlier: tipster verify {file} --seal SEAL. For next time, save {seal}",
            file=file,
            seal=seal,
        ),
    ]
    return Reply([said], attachment=Attachment(file, content))


def _one(context: CommandContext, name: str, summary: Summary | None, rivals: int, caveats: Sequence[str]) -> Reply:
    title, *rest = views.strategy_lines(name, summary, rivals)
    said: list[Paragraph] = [[title, *filter(None, [about_line(name)]), *caveats], rest]
    if summary is None:
        return Reply(said)
    if summary.record.bets:
        staked, fall = amount(summary.record.staked), amount(summary.record.deepest_fall)
        said.append([_("Live: staked {staked} · deepest fall {fall}", staked=staked, fall=fall)])
    chart = profit_chart(summary.curve, _("{strategy}: live profit", strategy=name), simulated=context.bot.simulated)
    return Reply(said, attachment=Attachment("record.png", chart) if chart else None)


def _meant(typed: str, names: Sequence[str]) -> str:
    wanted = "/".join(typed.lower().replace("/", " ").split())
    fitting = [name for name in names if wanted in (name, name.partition("/")[2])]
    if len(fitting) != 1:
        raise UserError(
            "Which strategy do you mean? Send /record and one of: {strategies}.", strategies=", ".join(fitting or names)
        )
    return fitting[0]


def _caveats(context: CommandContext, public: records.Records) -> list[str]:
    said, moment = [], context.formatter.moment
    if context.bot.simulated:
        said.append(_("Simulated: the live figures say nothing of real betting."))
    elif public.is_replay:
        said.append(_("Replay: this bot has run with a set clock, so these are not live tips."))
    return said + [
        _("Gap: tips from {start} to {end} were lost when a backup was put back.", start=moment(start), end=moment(end))
        for start, end in public.gaps
    ]
