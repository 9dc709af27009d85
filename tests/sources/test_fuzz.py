"""Whatever the bytes, a parser raises nothing but Unreadable, and what it returns can be stored and read back.

`make fuzz` runs far more examples than the test suite does.
"""

import json
import os
import re
from contextlib import suppress
from datetime import UTC
from functools import partial

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from betting.errors import Unreadable
from tests.kit.odds_api import KEY
from tests.kit.specimens import FILES, Specimen, is_json, pages
from tipster import sports
from tipster.settings import Settings

SPORTS = sports.in_use(
    Settings(_env_file=None, leagues=("E0",), odds_api_key=KEY, kambi="ubse", contact="me@example.org")
)
SOURCES = {source.name for sport in SPORTS.values() for source in (*sport.sources(), *sport.feeds())}
IMPORTERS = {importer.name: importer for sport in SPORTS.values() for importer in sport.importers()}
fuzzing = settings(max_examples=int(os.environ.get("EXAMPLES", 30)), suppress_health_check=list(HealthCheck))

CELLS = st.sampled_from([
    "", " ", "0", "-1", "1", "0.5", "1e308", "1e-320", "nan", "inf", "-inf", "9" * 25, "9" * 5000, "²", "٣", "\0", '"',
    "\n", "<b>", "=1+1", "true", "null", "0001-01-01", "9999-12-31", "2026-02-30", "25:61", "31/12/99", "1332", "99999",
    "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z", "2026-04-18T16:20:00", "2026-04-18T16:20:00+99:00", "\ud800",
]) | st.text(max_size=8)  # fmt: skip
SCALARS = st.none() | st.booleans() | st.sampled_from([0, -1, 10**30, 1e308]) | st.integers() | st.floats() | CELLS
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.sampled_from([{}, [{}], [[]], {"id": None}])


def slots(tree, path=""):
    """Each place in a JSON document, under a path that is the same for all entries of a list."""
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        here = f"{path}/{re.sub('[0-9]+', '', str(key))}"
        yield here, tree, key
        yield from slots(tree[key], here)


@st.composite
def spoilt_json(draw, body):
    tree, places = json.loads(body), {}
    for path, holder, key in slots(tree):
        places.setdefault(path, []).append((holder, key))
    for path in draw(st.lists(st.sampled_from(list(places)), min_size=1, max_size=3)):
        value, gone = draw(VALUES), draw(st.integers(0, 5)) == 5
        for holder, key in places[path][: draw(st.sampled_from([1, None]))]:
            holder[key] = value
            if gone and isinstance(holder, dict):
                del holder[key]
    return json.dumps(tree).encode()


@st.composite
def spoilt_text(draw, body):
    parts = re.split(r"(<[^>]*>|[,\r\n]+)", body.decode(errors="replace"))
    for place in draw(st.lists(st.sampled_from(range(0, len(parts), 2)), min_size=1, max_size=6)):
        parts[place] = draw(CELLS)
    return "".join(parts).encode(errors="surrogatepass")


@st.composite
def spliced(draw, body):
    start, end = sorted(draw(st.integers(0, len(body))) for _ in range(2))
    return body[:start] + draw(st.binary(max_size=8)) + body[end:] * draw(st.booleans())


def survives(specimens, data):
    specimen = data.draw(st.sampled_from(specimens))
    spoilt = (spoilt_json if is_json(specimen.body) else spoilt_text)(specimen.body)
    whole = st.sampled_from([b"", b"PK\x03\x04", b"[" * 5000, b"null", b"\xff\xfe\0", b"<table><tr><td>"])
    body = data.draw([*[spoilt] * 8, spliced(specimen.body), whole][data.draw(st.integers(0, 9))])
    with suppress(Unreadable):
        reading = specimen.parse(body)
        for report in reading.reports:
            f"{report.competition}{report.home}{report.away}{report.key}".encode()
            assert 1900 <= report.day.year <= 2200
            for fact, dated in report.facts:
                assert dated.tzinfo and 1899 <= dated.astimezone(UTC).year <= 2201
                assert msgspec.json.decode(msgspec.json.encode(fact), type=type(fact)) == fact


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    return {name: pages(tmp_path_factory.mktemp(name), sport) for name, sport in SPORTS.items()}


@pytest.fixture(scope="module")
def files(served):
    """By importer: the specimens from which it reads something."""
    every = [Specimen("file.csv", body, None) for body in FILES] + [s for its in served.values() for s in its.values()]
    found = {name: [] for name in IMPORTERS}
    for name, importer in IMPORTERS.items():
        for specimen in every:
            parse = partial(lambda parse, path, body: parse(body, path), importer.parse, specimen.name)
            with suppress(Unreadable):
                found[name] += [Specimen(specimen.name, specimen.body, parse)] * bool(parse(specimen.body).reports)
    return found


def test_every_source_feed_and_importer_has_a_specimen(served, files):
    assert {source for its in served.values() for source, *_ in its} == SOURCES
    priced = {source for its in served.values() for source, *kinds in its if "prices" in kinds}
    assert priced >= {feed.name for sport in SPORTS.values() for feed in sport.feeds()}
    assert all(files.values())


@pytest.mark.parametrize("source", sorted(SOURCES))
@fuzzing
@given(data=st.data())
def test_a_source_s_parsers_survive_any_answer(served, source, data):
    survives([s for its in served.values() for (name, *_), s in its.items() if name == source], data)


@pytest.mark.parametrize("importer", IMPORTERS)
@fuzzing
@given(data=st.data())
def test_an_importer_survives_any_file(files, importer, data):
    survives(files[importer], data)
