"""What every model of every sport must do, on the simulated world's history."""

import pickle
from collections import defaultdict, deque
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import msgspec
import pytest
from msgspec import structs

from betting.events.facts import Role
from betting.forecasts.board import Board
from betting.forecasts.forecasts import KINDS
from betting.prices.quotes import encode
from jobs.collecting.collect import collect, read_feed
from research.walk import walk
from storage.events import facts
from tests.kit.builders import utc
from tests.kit.sports import in_editions
from tipster.simulation import Simulation

SPORTS = in_editions(leagues=("E0", "D1"))
PERIOD = utc("2026-04-17").date(), utc("2026-04-19").date()

every_model = pytest.mark.parametrize(("sport", "name"), [(s, m) for s in SPORTS for m in SPORTS[s].models])
blend_too = pytest.mark.parametrize(("sport", "name"), [(s, m) for s in SPORTS for m in SPORTS[s].model_names])


@cache
def history(sport):
    """Collected as the bot would: before the period's events, and again a week after them."""
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [SPORTS[sport]], utc("2026-04-17T16:10"))
        for now in ("2026-04-17T16:10", "2026-04-18T09:00", "2026-04-27T09:00"):
            world.clock.now = utc(now)
            collect(world.job_context, SPORTS[sport])
            for feed in SPORTS[sport].feeds():
                read_feed(world.job_context, SPORTS[sport], feed)
        with world.database.read() as session:
            histories = facts.histories(session, sport)
        world.database.close()
    return histories


@cache
def first_calls(sport, name):
    """The period's earliest forecasts, their instant, and the model as it then stood."""
    return _first_calls(SPORTS[sport], name, history(sport))


def _first_calls(sport, name, histories):
    (trained,), instants = sport.to_train([name]), []
    model = _small(sport.model(trained), name)

    def first_only(agenda):
        instants.append(agenda[0])
        return agenda[:1]

    calls = walk(replace(sport, models={trained: lambda: model}), histories, PERIOD, name, track=first_only).calls
    return calls, instants[0], model


def _small(model, name):
    """At full size these two take seconds, and keep the contract no differently."""
    if name == "xg-forest":
        model.trees = 20
    if name == "gap-network":
        model.examples = deque(maxlen=40)  # the latest races, where a leak would be
    return model


def scrambled(histories, after):
    """Results, details and prices from after the instant, dealt out again among the events."""
    future = defaultdict(list)
    for known in (known for history in histories for known in history.facts):
        if known.at > after and known.kind.role is not Role.PRE_MATCH:
            future[known.kind].append(known.body)
    for bodies in future.values():
        Random(1).shuffle(bodies)

    def dealt(known):
        is_dealt = known.at > after and future[known.kind]
        return structs.replace(known, body=future[known.kind].pop()) if is_dealt else known

    def requoted(quotes):
        """Every feed moves its prices just afterwards too, as the simulated history has few later ones."""
        known, soon = [each for each in quotes if each.known_at <= after], after + timedelta(seconds=1)
        moved = [structs.replace(each, body=reversed_odds(each), known_at=soon, seen_at=soon) for each in known]
        return (
            known
            + moved
            + [structs.replace(each, body=reversed_odds(each)) for each in quotes if each.known_at > after]
        )

    return [replace(each, facts=list(map(dealt, each.facts)), quotes=requoted(each.quotes)) for each in histories]


def reversed_odds(quotes):
    return encode([structs.replace(book, odds=book.odds[::-1]) for book in quotes.books])


@blend_too
def test_scrambling_what_was_not_yet_known_changes_no_forecast(sport, name):
    calls, now, _ = first_calls(sport, name)
    other = scrambled(history(sport), now)
    again, _, _ = _first_calls(SPORTS[sport], name, other)

    assert calls and other != history(sport)
    assert [call.forecast for call in again] == [call.forecast for call in calls]


@blend_too
def test_a_saved_model_forecasts_as_before_and_its_forecasts_can_be_stored(sport, name):
    calls, now, model = first_calls(sport, name)
    events, (trained,) = {call.asked.id: call.asked for call in calls}, SPORTS[sport].to_train([name])

    made = pickle.loads(pickle.dumps(model)).forecast(list(events.values()), now)
    stored = {n: msgspec.json.decode(msgspec.json.encode(said), type=KINDS[said.kind]) for n, said in made.items()}

    board = Board(now, events, {trained: stored}, SPORTS[sport].blend)
    forecasts = {event: made for event in events if (made := board.forecast(name, event))}
    for call in calls:
        assert _numbers(forecasts[call.asked.id]) == pytest.approx(_numbers(call.forecast), abs=1e-5)


def learns_from_an_update(sport, name, wrap=lambda model: model):
    """Say whether the next days' results change a forecast, beside a copy that hears only that time has passed."""
    calls, now, model = first_calls(sport, name)
    told, untold = (wrap(pickle.loads(pickle.dumps(model))) for _ in range(2))
    later, asked = now + timedelta(days=3), [call.asked for call in calls]
    events = [(history.as_of(now), history.as_of(later)) for history in history(sport)]
    fresh = [after for before, after in events if after and after.ended and not (before and before.ended)]

    told.update(sorted(fresh, key=lambda event: event.start), later)
    untold.update([], later)

    forecasts = told.forecast(asked, later)
    assert fresh and forecasts.keys() == {event.id for event in asked}
    return forecasts != untold.forecast(asked, later)


@every_model
def test_an_update_with_new_results_changes_its_forecasts(sport, name):
    assert learns_from_an_update(sport, name)


@every_model
def test_a_model_that_ignores_later_updates_breaks_the_contract(sport, name):
    def deaf(trained):
        return SimpleNamespace(update=lambda results, now: None, forecast=trained.forecast)

    assert not learns_from_an_update(sport, name, deaf)


@pytest.mark.parametrize("sport", SPORTS)
def test_form_never_sees_a_price_of_the_event_that_it_forecasts(sport):
    calls, now, model = first_calls(sport, "form")
    priced = [call.asked for call in calls]
    bare = [
        replace(e, known={kind: v for kind, v in e.known.items() if kind.role is not Role.PRICE}, feeds=[])
        for e in priced
    ]

    assert bare != priced
    assert model.forecast(bare, now) == model.forecast(priced, now)


def _numbers(value):
    value = msgspec.to_builtins(value)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
    return [value] if parts is None else [number for part in parts for number in _numbers(part)]
