"""Things that go wrong: with the process, the disk, the sources and what they publish."""

import resource
from collections.abc import Container
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import httpx
from msgspec import structs
from sqlalchemy import Engine, event

from betting.competitions.competition import competition_of
from betting.events.facts import Role


class Killed(BaseException):
    """Like SIGKILL, it passes every `except Exception`, and what was not committed is lost."""


@contextmanager
def killed_at(commit):
    """Dies just before that commit, counted from 1. Between two commits all instants are alike. Yields those so far."""
    seen = []

    def count(connection):
        seen.append(len(seen) + 1)
        if len(seen) >= commit:
            connection.connection.rollback()
            raise Killed

    event.listen(Engine, "commit", count)
    try:
        with suppress(Killed):
            yield seen
    finally:
        event.remove(Engine, "commit", count)


@contextmanager
def full_disk():
    """The system refuses every write by this process to any file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def _time_out(_honest):
    raise httpx.ReadTimeout("timed out")


def _half(honest):
    """Cut in the first cell of a row, as a table that ends with a whole row is not known to be cut."""
    page = honest.content
    row = page.rfind(b"\n", 0, len(page) // 2)
    return httpx.Response(honest.status_code, content=page[: row + 2 if row > 0 else len(page) // 2])


WRONG_ANSWERS = {
    "time-outs": _time_out,
    "429": lambda honest: httpx.Response(429),
    "500": lambda honest: httpx.Response(500),
    "HTML": lambda honest: httpx.Response(200, text="<html><body><h1>Back soon</h1></body></html>"),
    "half a file": _half,
}


@dataclass
class Withholding:
    """A source that never gives the results of some matches, each named by its home side, away side and day."""

    source: object
    unplayed: Container

    def __getattr__(self, name):
        return getattr(self.source, name)

    def plan(self, context):
        return map(self._through, self.source.plan(context))

    def _through(self, request):
        return replace(request, parse=partial(self._parse, request.parse))

    def _parse(self, parse, answer):
        parsed = parse(answer)
        for report in parsed.reading.reports:
            if self._is_unplayed(report, report.day):
                report.facts[:] = [(fact, at) for fact, at in report.facts if fact.role in (Role.PRE_MATCH, Role.PRICE)]
        if listings := parsed.reading.listings:
            parsed.reading.listings = replace(listings, matches=list(map(self._listed, listings.matches)))
        return replace(parsed, follow=[self._through(request) for request in parsed.follow])

    def _listed(self, match):
        is_unplayed = self._is_unplayed(match, competition_of(match.competition).day_of(match.start))
        return structs.replace(match, score=None) if is_unplayed else match

    def _is_unplayed(self, match, day):
        teams = (name.removesuffix(" FC") for name in (match.home, match.away))  # the simulated ESPN adds it
        return (*teams, day) in self.unplayed
