"""A tap in the app's grid on a full V85 card, and another user's taps while the largest system is being played."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from httpx import Response

from benchmarks import Figure
from sources.simulated.trotting import HORSES, Entry, round_on
from tests.kit.app import App, app_running
from tests.kit.race_day import RaceDay
from tipster import sports
from tipster.settings import Settings

SATURDAY = date(2026, 10, 17)  # on which V85 is run
FIELD = 15
PICKS = [f"{leg}:{number}" for number in (1, 2, 3) for leg in range(1, 9)]
CONDITIONS = {"times": "1", "least-A": "2", "most-A": "5", "least-C": "", "most-C": "3", "least-dividend": "5000"}
NO_CONDITIONS = dict.fromkeys(CONDITIONS.keys() - {"times"}, "")
PAUSE = 0.11  # seconds between one user's requests, which keeps them within the app's limit


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        day = _full_card(Path(home))
        with app_running(day.bot_context) as app:
            grid = app.get("/system")
            assert "V85" in grid.h1.text and len(grid.select(".horse")) == 8 * FIELD
            path = grid.div["data-address"]
            for name, fields in {"on one coupon": {"budget": "5000"}, "with conditions": CONDITIONS}.items():
                taps = [_tap(app, path, 7, PICKS[:count], **fields) for count in range(len(PICKS))]
                yield Figure(f"the slowest tap on a full V85 card, {name}", max(taps), "ms", at_most=200)
            largest = partial(app.ask, "POST", path, 8, budget="100000", aim="rows", do="build")
            built, slowest = _slowest_tap_during(largest, app, path)
            assert "200000 rows" in built.text.replace(",", "")
            yield Figure("another user's slowest tap while a 100,000 kr system is built", slowest, "ms", at_most=150)
            save = partial(app.ask, "POST", built.text.split('formaction="')[1].split('"')[0], 8)
            yield Figure("the same while it is saved", _slowest_tap_during(save, app, path)[1], "ms")
        day.database.close()
    round_on.cache_clear()


def _full_card(home: Path) -> RaceDay:
    its = round_on(SATURDAY)
    assert its is not None
    spare = iter(set(range(len(HORSES))) - {entry.horse for field in its.fields for entry in field})
    for field in its.fields:
        field += [Entry(number, next(spare), number, 0.01, 0.1) for number in range(len(field) + 1, FIELD + 1)]
    morning = its.start - timedelta(hours=6)
    day = RaceDay(home, sports.every(Settings.model_construct())["trotting"], morning)
    day.world.at(morning)
    day.subscribe(7)
    day.subscribe(8)
    return day


def _tap(app: App, path: str, user: int, horses: list[str], **fields: str) -> float:
    time.sleep(PAUSE)
    began = time.perf_counter()
    answer = app.ask("POST", path, user, mark="pick", horse=horses, **fields)
    assert answer.status_code == 200, answer.text
    return 1000 * (time.perf_counter() - began)


def _slowest_tap_during(ask: Callable[[], Response], app: App, path: str) -> tuple[Response, float]:
    """Return one user's answer, and the slowest of another's taps meanwhile, in a coupon with every leg picked."""
    with ThreadPoolExecutor(1) as other:
        asking = other.submit(ask)
        taps: list[float] = []
        while not (taps and asking.done()):
            taps.append(_tap(app, path, 7, PICKS[: 8 + len(taps) % 16], budget="5000", times="1", **NO_CONDITIONS))
    return asking.result().raise_for_status(), max(taps)
