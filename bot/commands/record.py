"""/record and /proof: the strategies' public records, and the file with which anyone can check them."""

from collections.abc import Mapping, Sequence

from betting.errors import UserError
from betting.records.strategy_wording import ABOUT_EXPERIMENTS, OVERLAP, WEIGHTING, is_experiment, overlaps
from betting.records.summary import Summary, rank
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply
from bot.core.routing import CommandContext, button, command
from bot.views import edges
from bot.views import records as views
from bot.views.keyboards import rows
from services import records
from services.names import plain
from services.wording.language import _
from services.wording.numbers import amount
from services.wording.strategies import about_line, strategy_name, strategy_names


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
    others = [name for name in ranked if name not in followed and not is_experiment(name)]
    said: list[Paragraph] = [[Bold(_("Public records")), *caveats]]
    if followed:
        said += [[f"— {_('What you follow')} —"]]
        said += [views.strategy_lines(name, summaries[name], len(summaries)) for name in followed]
    tipping = [name for name in others if summaries[name]]
    if tipping:
        said += [[f"— {_('Others, the best live CLV first')} —"]]
    keys = [Button(_(edges.TITLE), "claims")]
    if any(map(is_experiment, ranked)):
        keys.append(Button(_("Experiments ›"), "trials"))
    said += [*_listed(others, summaries), _method([name for name in ranked if summaries[name]])]
    return Reply(said, [*_keys([*followed, *tipping]), *rows(keys, 1)])


@button("trials")
def experiments(context: CommandContext, _data: str) -> Reply:
    public = records.public(context)
    summaries = public.summaries
    ranked = sorted(filter(is_experiment, summaries), key=lambda name: rank(summaries[name]))
    first = [Bold(_("Experiments")), _(ABOUT_EXPERIMENTS), *_caveats(context, public)]
    return Reply([first, *_listed(ranked, summaries), _method(ranked)], _keys([*filter(summaries.get, ranked)]))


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


def _listed(names: Sequence[str], summaries: Mapping[str, Summary | None]) -> list[Paragraph]:
    said: list[Paragraph] = [
        views.strategy_lines(name, summaries[name], len(summaries)) for name in names if summaries[name]
    ]
    if idle := [name for name in names if not summaries[name]]:
        said.append([_("No tips yet, so too early to tell: {strategies}.", strategies=strategy_names(idle))])
    return said


def _method(names: Sequence[str]) -> Paragraph:
    return [
        _("CLV is how far the odds taken beat the closing price: the earliest sign of skill. ± is a 95% interval."),
        _("Live tips stake from a constant 10,000. A backtest replays past matches, and is no promise."),
        *([_(OVERLAP)] if any(overlaps(name, names) for name in names) else []),
    ]


def _keys(names: Sequence[str]) -> list[Sequence[Button]]:
    return rows([Button(strategy_name(name), f"record:{name}") for name in names], 2)


def _one(context: CommandContext, name: str, summary: Summary | None, rivals: int, caveats: Sequence[str]) -> Reply:
    title, *rest = views.strategy_lines(name, summary, rivals)
    code = _("Its code in the record and in exports: {code}", code=name)
    said: list[Paragraph] = [[title, about_line(name), code, *caveats], rest]
    if summary is None:
        return Reply(said)
    if summary.record.bets:
        staked, fall = amount(summary.record.staked), amount(summary.record.deepest_fall)
        said.append([_("Live: staked {staked} · deepest fall {fall}", staked=staked, fall=fall)])
    heading = _("{strategy}: live profit", strategy=strategy_name(name))
    chart = profit_chart(summary.curve, heading, simulated=context.bot.simulated)
    if chart and summary.record.clv:
        said.append([_(WEIGHTING)])
    return Reply(said, attachment=Attachment("record.png", chart) if chart else None)


def _meant(typed: str, names: Sequence[str]) -> str:
    """Return the strategy that has these words as its code, or else among those of its plain name."""
    wanted, words = "/".join(typed.lower().replace("/", " ").split()), set(plain(typed).split())
    fitting = [name for name in names if wanted in (name, name.partition("/")[2])]
    fitting = fitting or [name for name in names if words <= set(plain(strategy_name(name)).split())]
    if len(fitting) != 1:
        choices = strategy_names(fitting or names)
        raise UserError("Which strategy do you mean? Send /record and one of: {strategies}.", strategies=choices)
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
