"""`study edge`: the learnt rule beside the plain one on all that is imported, and the coefficients that we ship."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from statistics import fmean

import msgspec
from msgspec.structs import replace

from betting.competitions.competition import of_sport
from betting.edge.fits import SHIPPED, SLIM_FROM, VALUE_FROM, Fit
from betting.edge.inputs import NAMES, SHARP
from betting.edge.learning import Closed, Evidence
from betting.edge.samples import Sample
from betting.edge.segments import Segment
from betting.errors import UserError
from betting.prices.markets import MarketCode
from betting.records.record import mean_of
from betting.sport import Sport
from research.context import ResearchContext
from research.tables import show
from research.walk import walk
from research.walk_edge import WalkEdge

FEWEST_TO_SHIP = 100  # closes; with fewer, a fit would mostly repeat the plain rule, which claims too much

# Each gives the edge that it claims for an offer that it tips, or else None.
RULES: dict[str, Callable[[Sample], float | None]] = {
    "plain": lambda sample: sample.inputs[SHARP] if sample.inputs[SHARP] > VALUE_FROM else None,
    "learnt": lambda sample: sample.claimed if sample.is_value else None,
    "from 0.5%": lambda sample: sample.claimed if sample.claimed > SLIM_FROM else None,
}


def run(context: ResearchContext) -> None:
    by_segment: dict[Segment, list[Closed]] = defaultdict(list)
    for sport in context.sports.values():
        for sample, clv in _closed(context, sport):
            by_segment[sample.segment].append((sample, clv))
    if not by_segment:
        raise UserError(
            "No offer is held with a sharp price beside it and a close after it. "
            "Get some with `tipster import football-data PATH` or `tipster import odds-history PATH`."
        )
    segments = sorted(by_segment)
    rows = (row for segment in segments for row in _rules(segment, by_segment[segment]))
    columns = ["Group", "Sharp source", "Rule", "Tips", "Claimed", "CLV", "Summed"]
    show(context.console, "Walked forward from other sports' coefficients", columns, rows)
    fits = [fit for segment in segments if (fit := _fit(segment, by_segment[segment])).closes >= FEWEST_TO_SHIP]
    weights = ([*_name(fit.segment), f"{fit.closes:,}", *(f"{x:.2f}" for x in fit.coefficients)] for fit in fits)
    show(context.console, "Fitted on the last two years of each", ["Group", "Sharp source", "Closes", *NAMES], weights)
    path = context.pictures / SHIPPED
    path.write_bytes(b"[\n" + b",\n".join(map(msgspec.json.encode, fits)) + b"\n]\n")
    context.console.print(f"The coefficients are in {path}. The bot ships them as betting/edge/{SHIPPED}.")


def _closed(context: ResearchContext, sport: Sport) -> list[Closed]:
    if sport.value is None:
        return []
    edge, track = WalkEdge(sport, date.min), context.track(sport.title)
    main = {competition.rules.main_market for competition in of_sport(sport.name)}
    value = dataclasses.replace(sport.value, markets=(*main, MarketCode.HANDICAP, MarketCode.TOTAL))  # tipped or not
    walk(sport, context.histories(sport), (date.min, date.max), value.model, value, track=track, edge=edge)
    return edge.closed


def _rules(segment: Segment, closed: Sequence[Closed]) -> Iterator[list[str]]:
    """Yield a table row for each rule's record. A rule tips a match once, at the first offer that passes it."""
    in_order = sorted(closed, key=lambda pair: (pair[0].at, -pair[0].claimed))
    for name, rule in RULES.items():
        tips: dict[int, tuple[float, float]] = {}
        for sample, clv in in_order:
            if (claimed := rule(sample)) is not None:
                tips.setdefault(sample.event, (claimed, clv))
        figures = ["", "", ""]
        if tips:
            claims, values = zip(*tips.values(), strict=True)
            figures = [f"{fmean(claims):+.1%}", str(mean_of(values)), f"{sum(values):.1f}"]
        yield [*_name(segment), name, f"{len(tips):,}", *figures]


def _fit(segment: Segment, closed: Sequence[Closed]) -> Fit:
    """Return a segment's fit to ship.

    Its prior is fixed, so it holds nothing of another sport, whose backtests can therefore start from it.
    """
    evidence = Evidence(priors=[])
    evidence.add(closed)
    return replace(evidence.fit(segment, max(sample.start for sample, _ in closed)), claims=None)


def _name(segment: Segment) -> tuple[str, str]:
    return segment.group + (", lines" if segment.lines else ""), segment.source
