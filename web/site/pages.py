"""The site's files, from one view of the database. They are made of the journal, forecasts and fits, and of no chat."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlmodel import Session

from betting.bets.wagers import Bet, PoolSystem
from betting.records.edge_wording import MEANINGS
from betting.records.proof.entries import seal_of
from betting.records.record import FEWEST_FOR_YIELD, Record
from betting.records.splits import Split, split
from betting.records.summary import Summary, rank, summarise
from betting.sport import Sport
from storage.db.database import Database
from storage.events import edges, past_forecasts
from storage.tips import chain, journal, open_tips, summaries
from web.site import charts, claims, wording
from web.site.folder import File

RECORD = "record.jsonl"


def page_of(*names: str) -> str:
    """The file of a strategy, or of one of its months."""
    return re.sub(r"[^a-z0-9]+", "-", "-".join(names).lower()) + ".html"


_TEMPLATES = Environment(
    loader=PackageLoader("web.site"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= wording.FILTERS
_TEMPLATES.tests["system"] = lambda wager: isinstance(wager, PoolSystem)
_TEMPLATES.globals |= {"page_of": page_of, "charts": charts, "claims": claims, "wording": wording, "RECORD": RECORD}
_TEMPLATES.globals |= {"FEWEST_FOR_YIELD": FEWEST_FOR_YIELD, "MEANINGS": MEANINGS}


class Site:
    def __init__(
        self,
        database: Database,
        session: Session,
        sports: Sequence[Sport],
        now: datetime,
        *,
        shows_open_tips: bool,
        simulated: bool,
    ) -> None:
        self._database, self._session, self._sports = database, session, sports
        self._now, self._shows_open_tips = now, shows_open_tips
        self._coming = open_tips.events(session)
        self._shared = {
            "now": now,
            "simulated": simulated,
            "replay": journal.is_replay(session),
            "gaps": journal.gaps(session),
            "shows_open_tips": shows_open_tips,
            "competitions": {code: name for sport in sports for code, name in sport.competitions.items()},
        }

    def files(self) -> Iterator[File]:
        """Each has to be written before the next is asked for. One strategy's tips are in memory at a time."""
        summed = self._summaries()
        running = [sport.full_name(strategy) for sport in self._sports for strategy in sport.strategies]
        rivals = len({*running, *summed})  # one that is no longer run keeps its record
        of_tips = {}
        for name, summary in sorted(summed.items()):
            bets = journal.record(self._session, name)
            of_tips[name] = claims.of_tips(bets)
            yield from self._strategy(name, summary, bets, rivals)
        ranked = dict(sorted(summed.items(), key=lambda each: rank(each[1])))
        idle = [name for name in running if name not in summed]
        yield self._page("index.html", "index.html", summaries=ranked, idle=idle, rivals=rivals)
        of_models = claims.of_models(past_forecasts.read(self._session, self._now))
        yield self._page("calibration.html", "calibration.html", of_models=of_models, of_tips=of_tips)
        fits = sorted(edges.every_fit(self._session), key=lambda fit: fit.segment)
        yield self._page("edge.html", "edge.html", fits=fits)
        yield from self._record()

    def _summaries(self) -> dict[str, Summary]:
        """Those of /record, but summed up afresh where the journal has moved on from this view of it."""
        database, seen = self._database, journal.last_entry(self._session)
        current = summaries.read(database)
        with database.read() as later:
            changed = {strategy for *_, strategy in journal.entries_after(later, seen)}
        return {
            name: summarise(journal.record(self._session, name)) if name in changed else current[name]
            for name in sorted(journal.strategies(self._session))
        }

    def _strategy(self, name: str, summary: Summary, bets: Sequence[Bet], rivals: int) -> Iterator[File]:
        listed = [bet for bet in bets if self._shows_open_tips or not self._tells_of_open_tip(bet)]
        listed.sort(key=lambda bet: (bet.wager.last_start, bet.id))
        by_month = split((bet for bet in reversed(listed) if bet.outcome), Split.MONTH)
        months = sorted(by_month, reverse=True)
        records = summary.splits[Split.MONTH]
        for place, month in enumerate(months):
            around = {"later": months[place - 1 : place] if place else [], "earlier": months[place + 1 : place + 2]}
            own = {"month": month, "bets": by_month[month], "record": records[month]}
            yield self._page(page_of(name, month), "month.html", name=name, **own, **around)
        yield self._page(
            page_of(name),
            "strategy.html",
            name=name,
            summary=summary,
            rivals=rivals,
            months={month: records[month] for month in months},
            has_systems=isinstance(bets[0].wager, PoolSystem),
            leagues=_settled(summary.splits[Split.LEAGUE]),
            bookmakers=_settled(summary.splits[Split.BOOKMAKER]),
            open_bets=[bet for bet in listed if bet.outcome is None],
        )

    def _tells_of_open_tip(self, bet: Bet) -> bool:
        """So does a settled one with a void leg whose match is still to come, and tipped."""
        if bet.outcome is None:
            return True
        return any(leg.void for leg in bet.outcome.legs) and not self._coming.isdisjoint(bet.wager.events)

    def _record(self) -> Iterator[File]:
        count, last = 0, ""

        def lines() -> Iterator[str]:
            nonlocal count, last
            for line in chain.lines(self._session, open_tips=self._shows_open_tips):
                count, last = count + 1, line
                yield f"{line}\n"

        yield RECORD, lines()
        is_cut = count < chain.length(self._session)
        yield self._page("verify.html", "verify.html", lines=count, seal=last and seal_of(last), is_cut=is_cut)

    def _page(self, file: str, template: str, **values: Any) -> File:
        return file, _TEMPLATES.get_template(template).generate(self._shared | values, file=file)


def _settled(records: Mapping[str, Record]) -> dict[str, Record]:
    """The largest group first. One that has only open tips would give their league or bookmaker away."""
    ordered = sorted(records.items(), key=lambda each: (-each[1].bets, each[0]))
    return {name: record for name, record in ordered if record.bets}
