"""What every model of every sport must do, on the simulated world's history."""

import pickle
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import pytest

from betting.facts import Role
from betting.forecasts import KINDS
from jobs.collect import collect
from research.walk import walk
from storage import facts
from tests.kit.builders import utc
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation

SPORTS = sports.every(Settings.model_construct(leagues=("E0", "D1")))
PERIOD = utc("2026-04-17").date(), utc("2026-04-19").date()

every_model = pytest.mark.parametrize(("sport", "name"), [(s, m) for s in SPORTS for m in SPORTS[s].models])


@cache
def history(sport):
    """Collected as the bot would: before the period's events, and again a week after them."""
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [SPORTS[sport]], utc("2026-04-17T16:10"))
        for now in ("2026-04-17T16:10", "2026-04-18T09:00", "2026-04-27T09:00"):
            world.clock.now = utc(now)
            collect(world.job_context, SPORTS[sport])
        with world.database.read() as session:
            histories = facts.histories(session, sport)
        world.database.close()
    return histories


@cache
def first_calls(sport, name):
    """The period's earliest forecasts, their instant, and the model as it then stood."""
    return _first_calls(SPORTS[sport], name, history(sport))


def _first_calls(sport, name, histories):
    model, instants = sport.model(name), []

    def first_only(agenda):
        instants.append(agenda[0])
        return agenda[:1]

    calls = walk(replace(sport, models={name: lambda: model}), histories, PERIOD, name, track=first_only).calls
    return calls, instants[0], model


def scrambled(histories, after):
    """Results, details and prices from after the instant, dealt out again among the events."""
    future = defaultdict(list)
    for known in (known for history in histories for known in history.facts):
        if known.at > after and known.kind.role is not Role.NOTICE:
            future[known.kind].append(known.body)
    for bodies in future.values():
        Random(1).shuffle(bodies)

    def dealt(known):
        return replace(known, body=future[known.kind].pop()) if known.at > after and future[known.kind] else known

    return [replace(history, facts=[dealt(known) for known in history.facts]) for history in histories]


@every_model
def test_scrambling_what_was_not_yet_known_changes_no_forecast(sport, name):
    calls, now, _ = first_calls(sport, name)
    other = scrambled(history(sport), now)
    again, _, _ = _first_calls(SPORTS[sport], name, other)

    assert calls and other != history(sport)
    assert [call.forecast for call in again] == [call.forecast for call in calls]


@every_model
def test_a_saved_model_forecasts_as_before_and_its_forecasts_can_be_stored(sport, name):
    calls, now, model = first_calls(sport, name)

    forecasts = pickle.loads(pickle.dumps(model)).forecast([call.asked for call in calls], now)

    for call in calls:
        stored = msgspec.json.encode(forecasts[call.asked.id])
        assert _numbers(msgspec.json.decode(stored, type=KINDS[call.forecast.kind])) == pytest.approx(
            _numbers(call.forecast), abs=1e-5
        )


@every_model
def test_an_update_with_new_results_leaves_it_able_to_forecast(sport, name):
    calls, now, model = first_calls(sport, name)
    model, later = pickle.loads(pickle.dumps(model)), now + timedelta(days=3)
    events = [(history.as_of(now), history.as_of(later)) for history in history(sport)]
    fresh = [after for before, after in events if after and after.ended and not (before and before.ended)]

    model.update(sorted(fresh, key=lambda event: event.start), later)

    assert fresh
    assert model.forecast([call.asked for call in calls], later).keys() == {call.asked.id for call in calls}


@pytest.mark.parametrize("sport", SPORTS)
def test_form_never_sees_a_price_of_the_event_that_it_forecasts(sport):
    calls, now, model = first_calls(sport, "form")
    priced = [call.asked for call in calls]
    bare = [replace(e, known={kind: v for kind, v in e.known.items() if kind.role is not Role.PRICE}) for e in priced]

    assert bare != priced
    assert model.forecast(bare, now) == model.forecast(priced, now)


def _numbers(value):
    value = msgspec.to_builtins(value)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
    return [value] if parts is None else [number for part in parts for number in _numbers(part)]
