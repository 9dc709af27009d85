"""Trying each source that is in use, and saying what it gave, or the cause of its failure and the mend."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from betting.competitions.competition import competition_of
from betting.events.facts import Role
from betting.events.reports import EventReport, ParsedBatch, source_of
from betting.prices.quotes import Prices
from betting.sources import NOTE, TROUBLE, Response, lack_of
from betting.sport import Sport
from betting.words import counted
from sources.fetching.http import BAD_PROXY, Client, Limits, Missing, Refused, Throttled, Unreachable
from sources.fetching.trial import Trial, try_source
from tipster import sports
from tipster.doctor.findings import Finding, Verdict
from tipster.settings import Settings

SHOWN = {Role.RESULT: "with a result", Role.PRICE: "with prices", Role.CLOSING: "with closing prices"}


def examine_sources(settings: Settings, now: datetime) -> Iterator[Finding]:
    """Try each source in use, and yield the findings.

    A source that serves several sports is tried for each, as each has its own pages and parser.
    """
    with closing(Client(settings.mirror, settings.contact, limits=Limits(attempts=1))) as client:
        for sport in sports.in_use(settings).values():
            yield from _examine_sport(sport, client, settings, now)


def _examine_sport(sport: Sport, client: Client, settings: Settings, now: datetime) -> Iterator[Finding]:
    listed: list[EventReport] = []
    for source in (*sport.sources(), *sport.feeds()):
        name = f"{source.name} ({sport.name})"
        if lack := lack_of(source):
            yield Finding(name, Verdict.FAILS, f"{lack}.")
            continue
        trial = try_source(source, client, listed, sport.competitions, now)
        listed += trial.reading.reports
        verdict, text = _judge(source.name, trial, settings)
        yield Finding(name, verdict, text, trial.answers, [*settings.secrets, *trial.tokens])
        if verdict is not Verdict.FAILS:
            yield from _unconfirmed(source, sport, client, now)


def _unconfirmed(source: Any, sport: Sport, client: Client, now: datetime) -> Iterator[Finding]:
    """Try by itself each competition whose id at this source is a guess. A wrong guess is no failure."""
    said, answers = defaultdict(list), dict[str, Response]()
    for code in sport.competitions:
        if source_of(source.name) in competition_of(code).unconfirmed:
            trial = try_source(replace(source, competitions=[code]), client, [], [code], now)
            if trial.reading.reports:
                said["lists matches for"].append(code)
            elif trial.fault:
                said["does not know" if trial.fault in trial.missing else "could not be asked about"].append(code)
            else:
                said["lists nothing just now for"].append(code)
            answers |= trial.answers
    if said:
        text = "; ".join(f"it {words} {', '.join(codes)}" for words, codes in said.items())
        verdict = Verdict.WORKS if list(said) == ["lists matches for"] else Verdict.NOTHING
        yield Finding(f"{source.name} ({sport.name}, unconfirmed ids)", verdict, f"{text}.", answers)


def _judge(source: str, trial: Trial, settings: Settings) -> tuple[Verdict, str]:
    if trouble := trial.memo.get(TROUBLE):  # the source's own words, which name the mend
        return Verdict.FAILS, f"{trouble}."
    if trial.fault:
        where = trial.asked[-1]
        if trial.fault in trial.missing and len(trial.missing) > 1:
            where = f"{trial.asked[0]} and {counted(len(trial.missing) - 1, 'other page')}"
        return Verdict.FAILS, f"{trial.fault}. {_mend(source, trial, settings)} It was asked for {where}"
    if not trial.asked:
        return Verdict.NOTHING, "not asked, as it covers none of the leagues in TIPSTER_LEAGUES."
    found = _contents(trial.reading) if trial.reading.reports else "it answers, but lists nothing just now"
    said = [found, *trial.reading.remarks()[:2], trial.memo.get(NOTE, "")]
    return Verdict.WORKS if trial.reading.reports else Verdict.NOTHING, "; ".join(filter(None, said)) + "."


def _contents(reading: ParsedBatch) -> str:
    parts = [counted(len(reading.reports), "event")]
    for role, words in SHOWN.items():
        if count := sum(_shows(report, role) for report in reading.reports):
            parts.append(f"{count:,} {words}")
    last = max(reading.reports, key=lambda report: report.day)
    example = f"{last.home} v {last.away}" if last.away else last.key
    return f"{', '.join(parts)}; the latest is {example} on {last.day}"


def _mend(source: str, trial: Trial, settings: Settings) -> str:
    if str(trial.fault) == BAD_PROXY:
        return "Then try again."
    if isinstance(trial.fault, Throttled):
        return "It wants fewer requests, so try again later."
    if settings.mirror and isinstance(trial.fault, Unreachable | Missing | Refused):
        return "Check that TIPSTER_MIRROR serves it."
    if isinstance(trial.fault, Unreachable):
        return "Check this machine's network. If the other sources answer, this one is down: try again later."
    report = "report it with `tipster doctor --save DIR`"
    hosts = {settings.atg_host: "TIPSTER_ATG_HOST", settings.espn_host: "TIPSTER_ESPN_HOST"}
    if setting := hosts.get(urlsplit(trial.asked[-1]).netloc):
        report = f"name another host in {setting}, or {report}"
    if isinstance(trial.fault, Missing):
        return f"Its address may have changed: {report}."
    if isinstance(trial.fault, Refused):
        return f"It refuses this machine: {report}, or do without it with TIPSTER_SOURCES_OFF={source_of(source)}."
    return f"Its format may have changed, or something else answers in its place: {report}."


def _shows(report: EventReport, role: Role) -> bool:
    return any(fact.role is role and fact != Prices(()) for fact, _ in report.facts)
