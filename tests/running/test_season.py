"""The short season, in a new chat's sports. The long one, in all of them, is a benchmark."""

from dataclasses import replace
from datetime import timedelta

from betting.records.proof.verifying import verify
from tests.kit import rules
from tests.kit.builders import utc
from tests.kit.chains import as_live, lines_of
from tests.kit.season import Season
from tests.kit.sports import live


def test_every_fault_around_the_spring_clock_change_leaves_the_rules_whole(tmp_path):
    every_sport = {name: sport for name, sport in live(leagues=("E0",)).items() if name in ("football", "trotting")}
    sports = [replace(sport, strategies=sport.strategies[:1]) for sport in every_sport.values()]
    with Season(tmp_path, sports, utc("2026-03-26T10:10"), timedelta(hours=6)).on_air() as season:
        season.calm(1)
        season.play(utc("2026-05-01T00:00"), calm=0, rounds=1)
        season.calm(4)
        rules.in_the_end(season)
        assert len(verify(as_live(lines_of(season))).bets) == len(season.record)
    assert season.struck.keys() == season.faults.keys()
    assert season.clock.now > utc("2026-03-30T00:00")
    assert {tip.strategy.partition("/")[0] for tip in season.record} == every_sport.keys()
