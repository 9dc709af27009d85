"""The manual agrees with the files that the product reads."""

import re
from pathlib import Path

import pytest

from betting.records.backtests import backtests
from tests import competitions_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_table_of_competitions_follows_from_the_rows():
    assert competitions_page.PAGE.read_text() == competitions_page.page(), "run `make docs`"


@pytest.mark.parametrize("backtest", [each for its in backtests().values() for each in its], ids=lambda b: b.command)
def test_each_backtest_that_the_chat_quotes_is_in_the_results(backtest):
    figure = f"{100 * backtest.clv:+.2f}".removesuffix("0") + "%"
    if backtest.margin:
        figure += " ± " + f"{100 * backtest.margin:.2f}".removesuffix("0") + "%"
    assert figure in (ROOT / "docs" / "results.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_source_file_that_a_page_names_exists(page):
    named = re.findall(r"`([a-z_]+/[a-z_/]+\.(?:py|toml))`", page.read_text())
    assert [path for path in named if not (ROOT / path).exists()] == []
