from betting.records.backtests import backtests
from bot.views.records import backtest_lines
from tipster import sports
from tipster.settings import Settings


def test_each_figure_is_of_a_real_strategy_and_names_its_command():
    every_sport = sports.every(Settings.model_construct())
    real = {sport.full_name(strategy) for sport in every_sport.values() for strategy in sport.strategies}

    assert backtests().keys() <= real
    for name, its in backtests().items():
        assert all(one.command.startswith(f"tipster backtest {name.partition('/')[0]} ") for one in its)


def test_nothing_is_claimed_without_a_figure():
    assert backtest_lines("trotting/v75") == [] and "CLV +" in backtest_lines("football/value")[0]
