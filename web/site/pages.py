"""The site's files, from one view of the database. They are made of the journal, forecasts and fits, and of no chat."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import structs
from sqlmodel import Session

from betting.bets.wagers import Bet, PoolSystem
from betting.records import strategy_wording
from betting.records.edge_wording import MEANINGS
from betting.records.luck import FEWEST
from betting.records.proof.entries import seal_of
from betting.records.proof.payouts import match_of
from betting.records.record import FEWEST_FOR_YIELD, Record
from betting.records.splits import Split, last_day, split
from betting.records.summary import Summary, rank, summarise
from betting.sport import Sport
from storage.events import edges, past_forecasts
from storage.status import bot_address
from storage.tips import chain, journal
from storage.tips.journal import Replaced
from web.site import charts, claims, wording
from web.site.folder import File

RECORD = "record.jsonl"


def page_of(*names: str) -> str:
    """Return the file name of a strategy's page, or of one of its months."""
    return re.sub(r"[^a-z0-9]+", "-", "-".join(names).lower()) + ".html"


_TEMPLATES = Environment(
    loader=PackageLoader("web.site"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= wording.FILTERS
_TEMPLATES.tests["system"] = lambda wager: isinstance(wager, PoolSystem)
_TEMPLATES.globals |= {"page_of": page_of, "charts": charts, "claims": claims, "wording": wording, "RECORD": RECORD}
_TEMPLATES.globals |= {"FEWEST_FOR_YIELD": FEWEST_FOR_YIELD, "FEWEST_FOR_VERDICT": FEWEST, "MEANINGS": MEANINGS}
_TEMPLATES.globals |= {"strategies": strategy_wording}


class Site:
    """The pages of the public site.

    They show the record as far as the download goes, so that `verify` gives their figures.
    """

    def __init__(
        self, session: Session, sports: Sequence[Sport], now: datetime, *, shows_open_tips: bool, simulated: bool
    ) -> None:
        self._session, self._now, self._shows_open_tips = session, now, shows_open_tips
        first_hidden = None if shows_open_tips else chain.first_open(session)
        everything = journal.last_entry(session) + 1, None
        self._end, cut_at = chain.entry_at(session, first_hidden) if first_hidden else everything
        self._tips = journal.strategies(session)
        running = [sport.full_name(strategy) for sport in sports for strategy in sport.strategies]
        self._strategies = list(dict.fromkeys([*running, *sorted(self._tips)]))  # a retired one keeps its record
        self._shared = {
            "now": now,
            "cut_at": cut_at,
            "simulated": simulated,
            "replay": journal.is_replay(session),
            "gaps": journal.gaps(session),
            "every_strategy": self._strategies,
            "competitions": {code: name for sport in sports for code, name in sport.competitions.items()},
        }

    def files(self) -> Iterator[File]:
        """Yield the site's files.

        Each has to be written before the next is asked for. One strategy's tips are in memory at a time.
        """
        summed, of_tips = {}, {}
        for name in sorted(self._tips):
            bets, replaced = journal.record_before(self._session, name, self._end)
            summed[name], of_tips[name] = summarise(_as_verified(bets)), claims.of_tips(bets)
            yield from self._strategy(name, summed[name], bets, replaced)
        yield from self._lists(summed)
        of_models = claims.of_models(past_forecasts.read(self._session, self._now))
        yield self._page("calibration.html", "calibration.html", of_models=of_models, of_tips=of_tips)
        fits = sorted(edges.every_fit(self._session), key=lambda fit: fit.segment)
        yield self._page("edge.html", "edge.html", fits=fits)
        yield from self._record()

    def _lists(self, summed: Mapping[str, Summary]) -> Iterator[File]:
        ranked = sorted(self._strategies, key=lambda name: rank(summed.get(name)))
        ours = {name: summed.get(name) for name in ranked if not strategy_wording.is_experiment(name)}
        experiments = {name: summed.get(name) for name in ranked if name not in ours}
        # The longest record leads, and not the best, which would be the luckiest.
        value = {name: its for name, its in sorted(summed.items()) if name.endswith("/value") and its.record.bets}
        leading = max(value, key=lambda name: value[name].record.bets, default=None)
        front = {"leading": leading, "bot": bot_address.LATEST.get(self._session), "experiments": len(experiments)}
        yield self._page("index.html", "index.html", summaries=ours, **front)
        if experiments:
            yield self._page("experiments.html", "experiments.html", summaries=experiments)

    def _strategy(
        self, name: str, summary: Summary, bets: Sequence[Bet], replaced: Mapping[int, Sequence[Replaced]]
    ) -> Iterator[File]:
        listed = sorted(bets, key=lambda bet: (last_day(bet.wager), bet.wager.last_start, bet.id))
        settled = [bet for bet in reversed(listed) if bet.outcome]
        by_month = split(settled, Split.MONTH)
        months, records = list(by_month), summary.splits[Split.MONTH]
        for place, month in enumerate(months):
            around = {"later": months[place - 1 : place] if place else [], "earlier": months[place + 1 : place + 2]}
            days = [(day, list(its)) for day, its in groupby(by_month[month], lambda bet: last_day(bet.wager))]
            own = {"month": month, "days": days, "record": records[month], "replaced": replaced}
            yield self._page(page_of(name, month), "month.html", name=name, **own, **around)
        yield self._page(
            page_of(name),
            "strategy.html",
            name=name,
            summary=summary,
            months={month: records[month] for month in months},
            has_systems=any(isinstance(bet.wager, PoolSystem) for bet in bets),
            leagues=_settled(summary.splits[Split.LEAGUE]),
            bookmakers=_settled(summary.splits[Split.BOOKMAKER]),
            corrected=[
                (bet.id, month)
                for month, its in by_month.items()
                for bet in its
                if any(each.was.returns != each.became.returns for each in replaced.get(bet.id, ()))
            ],
            open_bets=[bet for bet in listed if bet.outcome is None and self._shows_open_tips],
            left_out=0 if self._shows_open_tips else self._tips[name] - len(settled),
        )

    def _record(self) -> Iterator[File]:
        count, last = 0, ""

        def lines() -> Iterator[str]:
            nonlocal count, last
            for line in chain.lines(self._session, open_tips=self._shows_open_tips):
                count, last = count + 1, line
                yield f"{line}\n"

        yield RECORD, lines()
        yield self._page("verify.html", "verify.html", lines=count, seal=last and seal_of(last))

    def _page(self, file: str, template: str, **values: Any) -> File:
        return file, _TEMPLATES.get_template(template).generate(self._shared | values, file=file)


def _as_verified(bets: Sequence[Bet]) -> list[Bet]:
    """Return the bets with their matches told apart as `verify` does it.

    The download knows a match only by its teams and day. Which tips share one decides the intervals.
    """
    numbers: dict[object, int] = {}
    found = []
    for bet in bets:
        if isinstance(bet.wager, PoolSystem):
            found.append(bet)
            continue
        legs = [structs.replace(leg, event=numbers.setdefault(match_of(leg), len(numbers))) for leg in bet.wager.legs]
        wager = structs.replace(bet.wager, legs=tuple(legs))
        found.append(Bet(bet.id, bet.strategy, bet.placed_at, wager, bet.stake, bet.outcome))
    return found


def _settled(records: Mapping[str, Record]) -> dict[str, Record]:
    """Return the groups that have settled bets, the largest first.

    One that has only open tips would give their league or bookmaker away.
    """
    ordered = sorted(records.items(), key=lambda each: (-each[1].bets, each[0]))
    return {name: record for name, record in ordered if record.bets}
