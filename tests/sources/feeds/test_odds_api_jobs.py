"""The Odds API beside a sharp feed, through the real jobs and storage."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from betting.events.reports import SourceRank
from betting.prices.quotes import Feed, Prices
from jobs.runtime import tasks
from sources.feeds.odds_api.source import OddsApi
from sources.fetching.http import Client
from tests.kit.builders import KICK_OFF, books
from tests.kit.odds_api import KEY, Game, OddsService

SHARP = Feed(shelf_life=timedelta(hours=1), is_live=True, is_sharp=True)


def test_a_recorded_move_of_the_sharp_price_makes_the_free_plan_call(stage):
    service = OddsService(stage.clock, [Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)])
    sport = replace(stage.sport, sources=tuple, feeds=lambda: [OddsApi("football", ["E0"], KEY)])
    context = replace(stage.job_context, sports=[sport], client=partial(Client, transport=service.transport(None)))

    def calls_after(*odds):
        stage.clock.now += timedelta(minutes=5)
        before, prices = len(service.paid), (Prices(books(Pinnacle=odds)), stage.clock.now)
        stage.report("Ashwick", "Dunmere", KICK_OFF, prices, origin="sharp", rank=SourceRank.SECONDARY, feed=SHARP)
        tasks.catch_up(context)
        return len(service.paid) - before

    stage.fixture(odds=None)
    assert calls_after(2.1, 3.6, 3.9) == 1  # the first look
    assert calls_after(2.12, 3.6, 3.85) == 0
    assert calls_after(1.8, 3.9, 5.0) == 1
    assert calls_after(1.79, 3.9, 5.05) == 0
