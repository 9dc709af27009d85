"""What is known of each runner before a race, as numbers. A name begins with its group: "career: starts"."""

from datetime import date
from math import log, log1p, nan

import numpy as np
from numpy.typing import NDArray

from betting.pools.facts import Career, Race, Starter, StartRecord
from models.trotting.formbook import Formbook

Array = NDArray[np.floating]


def table(race: Race, book: Formbook, day: date) -> Array:
    """Return a row for each runner, which says how it differs from its field.

    Where something is unknown, it does not differ.
    """
    rows = np.array([list(describe(race, runner, book, day).values()) for runner in race.runners], np.float32)
    known = ~np.isnan(rows)
    means = np.nansum(rows, axis=0) / np.maximum(known.sum(axis=0), 1)
    return np.where(known, rows - means, 0).astype(np.float32)


def describe(race: Race, runner: Starter, book: Formbook, day: date) -> dict[str, float]:
    return {
        **_draw(race, runner),
        **_turnout(runner),
        **_career(runner.career or Career()),
        **_last_start(race, runner, book, day),
        **book.figures(race, runner, day),
    }


def _draw(race: Race, runner: Starter) -> dict[str, float]:
    """Return the features of a runner's starting position.

    Eight start abreast behind the gate. In a volte, posts 4 and 5 are cramped, and 6 and 7 get a flying start.
    """
    gate, post = not race.volte, runner.post
    second_row = post > (8 if gate else 7)
    return {
        "draw: wide behind the gate": gate * (not second_row) * max(post - 5, 0),
        "draw: inside behind the gate": gate * (post == 1),
        "draw: second row behind the gate": gate * second_row,
        "draw: far out in the second row": gate * max(post - 10, 0),
        "draw: bad in a sprint": gate * (race.distance < 1900) * (post > 6),
        "draw: inside in a volte": race.volte * (post == 1),
        "draw: cramped in a volte": race.volte * (post in (4, 5)),
        "draw: flying start": race.volte * (post in (6, 7)),
        "draw: second row in a volte": race.volte * second_row,
        "draw: handicap": runner.handicap / max(race.distance, 1000) * 100,
    }


def _turnout(runner: Starter) -> dict[str, float]:
    front, back = runner.barefoot
    return {
        "gear: barefoot in front": front,
        "gear: barefoot behind": back,
        "gear: barefoot all round": front and back,
        "gear: shoes pulled": runner.shoes_changed and (front or back),
        "gear: shoes put on": runner.shoes_changed and not (front or back),
        "gear: American sulky": runner.american_sulky,
        "gear: changed to an American sulky": runner.american_sulky and runner.sulky_changed,
        "profile: age": log(runner.age) if runner.age else nan,
        "profile: mare": runner.sex == "mare",
        "profile: stallion": runner.sex == "stallion",
        "profile: at home": runner.at_home,
        "profile: imported": runner.imported,
        "profile: driven by its trainer": runner.driver == runner.trainer,
    }


def _career(career: Career) -> dict[str, float]:
    life, now, before = career.life, career.this_year, career.last_year
    both = StartRecord(
        now.starts + before.starts, now.wins + before.wins, now.seconds + before.seconds,
        now.thirds + before.thirds, now.earnings + before.earnings,
        min(filter(None, (now.best, before.best)), default=None),
    )  # fmt: skip
    return {
        **_rates("career", life),
        **_rates("two seasons", both),
        **_rates("this season", now),
        "career: earnings": log1p(life.earnings / 10_000),
        "this season: first start": not now.starts,
        "last five: points": log1p(career.points / 100) if career.points else nan,
        "last five: no points": not career.points,
        "last five: odds": log(career.recent_odds) if career.recent_odds else nan,
    }


def _rates(group: str, tally: StartRecord) -> dict[str, float]:
    """Return the features of a record of starts. Its rates are pulled towards an ordinary horse's if starts are few."""
    return {
        f"{group}: starts": log1p(tally.starts),
        f"{group}: wins": (tally.wins + 0.4) / (tally.starts + 3),
        f"{group}: places": (tally.wins + tally.seconds + tally.thirds + 1) / (tally.starts + 3),
        f"{group}: earnings a start": log(2 + tally.earnings / tally.starts / 1000) if tally.starts else nan,
        f"{group}: best time": tally.best or nan,
    }


def _last_start(race: Race, runner: Starter, book: Formbook, day: date) -> dict[str, float]:
    """Return the features of a horse's last stored start.

    A horse may have run since, abroad or in a race that is not held. An old start counts for little.
    """
    last = book.latest.get(runner.horse)
    fresh = 0.5 ** (max((day - last.day).days, 0) / 45) if last else 0.0
    better_driver = book.driver_backing(runner.driver, day) - book.driver_backing(last.driver, day) if last else 0
    return {
        "last start: freshness": fresh,
        "last start: backing": fresh * last.backing if last else 0,
        "last start: finish": fresh * last.finish if last else 0,
        "last start: won": fresh * (last.finish == 1) if last else 0,
        "last start: galloped": fresh * last.galloped if last else 0,
        "last start: higher class": fresh * log(last.prize / race.prize) if last and last.prize and race.prize else 0,
        "last start: worse driver": fresh * better_driver,
    }


NAMES = tuple(describe(Race("", ()), Starter(1, ""), Formbook(), date.min))
_A_RUNNER = Race("", ()), Starter(1, "")
ON_THE_CARD = slice(len({**_draw(*_A_RUNNER), **_turnout(_A_RUNNER[1]), **_career(Career())}))  # the first columns
