"""Reports that name an unknown team. They are kept for a while, so that an alias needs no second, paid request."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime

import msgspec
from sqlmodel import Session

from betting.events.facts import KINDS
from betting.events.reports import EventReport, SourceRank
from storage.db.state import State
from storage.identity.names import Names


class _Kept(msgspec.Struct):
    report: EventReport  # without its facts, which do not say their own kinds
    facts: list[tuple[str, msgspec.Raw, datetime]]


_KEPT = State("unmatched", _Kept)


def keep(session: Session, sport: str, reports: Iterable[EventReport]) -> None:
    """A report replaces an earlier one with the same kinds of fact about the same event."""
    for report in reports:
        facts = [(fact.kind, msgspec.Raw(msgspec.json.encode(fact)), at) for fact, at in report.facts]
        name = "/".join([str(report.day), report.origin, report.home, report.away, *(kind for kind, _, _ in facts)])
        _KEPT.put(session, _Kept(replace(report, facts=[]), facts), f"{sport}/{name}")


def has_unknown_team(report: EventReport, known: Names) -> bool:
    teams = (known.team(name, report.origin) for name in (report.home, report.away))
    return report.rank is SourceRank.SECONDARY and not all(teams)


def ready(session: Session, sport: str, known: Names) -> list[EventReport]:
    """Those whose teams are now known, in the order in which they were made."""
    reports = [report for report in _kept(session, sport).values() if not has_unknown_team(report, known)]
    return sorted(reports, key=lambda report: [at for _, at in report.facts])


def clear(session: Session, sport: str, known: Names, before: date) -> None:
    """Drop those that are `ready`, and those that are too old to matter."""
    for name, report in _kept(session, sport).items():
        if report.day < before or not has_unknown_team(report, known):
            _KEPT.drop(session, f"{sport}/{name}")


def _kept(session: Session, sport: str) -> dict[str, EventReport]:
    reports = {}
    for name, kept in _KEPT.all(session, f"{sport}/").items():
        facts = [(msgspec.json.decode(fact, type=KINDS[kind]), at) for kind, fact, at in kept.facts]
        reports[name] = replace(kept.report, facts=facts)
    return reports
