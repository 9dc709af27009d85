"""Booking reads only the events on which a chat has news, and builds no system within its write."""

from contextlib import closing
from dataclasses import dataclass

from betting.tips.strategies.pools import Systems
from bot.delivery.news import Composer
from storage.db.database import Database
from storage.db.sqlite import sqlite3
from tests.kit.race_day import RaceDay
from tests.kit.stage import VALUE


def test_a_stake_counts_the_open_bets_on_other_matches(stage):
    stage.subscribe()
    for home in ("Ashwick", "Brookby"):
        stage.fixture(home, odds=VALUE)
        stage.publish()
        stage.deliver()

    first, second = stage.bets()

    assert first.stake == second.stake and stage.balance() == 10_000_00 - 2 * first.stake


def test_a_bet_that_was_never_told_is_refunded_though_the_chat_has_no_news_of_its_match(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.publish()
    Composer(stage.bot_context).prepare(7)
    stage.press("follow:off:football/daily")

    assert stage.deliver() == []
    assert stage.bets()[0].outcome.void and stage.balance() == 10_000_00


@dataclass(frozen=True, kw_only=True)
class SystemsThatWrite(Systems):
    """Building a chat's system fails if anyone is writing."""

    database: Database

    def for_chat(self, offers, preferences, board):
        with closing(sqlite3.connect(self.database.path, timeout=0)) as connection:
            connection.execute("BEGIN IMMEDIATE")
        return super().for_chat(offers, preferences, board)


def test_a_chat_s_system_is_built_outside_any_write(tmp_path, every_sport):
    day = RaceDay(tmp_path, every_sport["trotting"])
    day.bot_context.strategies["trotting/v75"] = SystemsThatWrite(database=day.database, default=True)
    day.subscribe()
    day.ask("/settings budget 300")
    day.at(hours=-2)

    assert "All seven right" in day.deliver()[0]
    assert 124_00 < day.bets()[0].stake <= 300_00
    day.database.close()
