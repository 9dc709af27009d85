"""A kill before each commit of each job, and of the delivery between them, changes nothing in the end.

The test suite has time for every third commit, and `make fuzz` tries them all.
"""

import os
import shutil
from math import inf

import pytest

from jobs.upkeep.check import check
from storage.money import bets, ledger
from storage.tips import journal
from storage.upkeep import backups
from tests.kit.builders import utc
from tests.kit.faults import killed_at
from tests.kit.subscribers import deliver


def standing(world):
    with world.database.read() as session:
        held = [(each.bet, each.told, each.reported) for chat in (1, 2, 3) for each in bets.of_chat(session, chat)]
        return journal.record(session), held, [ledger.balance(session, bankroll) for bankroll in (1, 2, 3)]


@pytest.mark.parametrize(("stage", "then"), [("thursday", "2026-04-17T16:05"), ("friday", "2026-04-18T09:00")])
def test_a_kill_at_any_commit_loses_and_doubles_nothing(world_on, homes, stage, then):
    world = world_on(stage)

    def play():
        world.at(utc(then))
        return deliver(world.bot_context)

    with killed_at(inf) as commits:
        assert {chat for chat, _ in play()} == {1, 2, 3}
    expected = standing(world)
    for commit in commits[:: 1 if "EXAMPLES" in os.environ else 3]:
        backups.transfer(homes / stage / "tipster.db", world.database.path)
        shutil.copytree(homes / stage / "models", world.job_context.home / "models", dirs_exist_ok=True)
        with killed_at(commit):
            play()
        assert check(world.job_context) == []
        play()
        assert standing(world) == expected
    assert len(commits) > 10
