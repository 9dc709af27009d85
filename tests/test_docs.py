"""The manual agrees with the files that the product reads."""

import re
from pathlib import Path

import pytest

from betting.records.backtests import backtests
from tests import competitions_page
from tipster.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RESULTS = (ROOT / "docs" / "results.md").read_text()


def test_the_table_of_competitions_follows_from_the_rows():
    assert competitions_page.PAGE.read_text() == competitions_page.page(), "run `make docs`"


@pytest.mark.parametrize("backtest", [each for its in backtests().values() for each in its], ids=lambda b: b.command)
def test_each_backtest_that_the_chat_quotes_stands_once_in_the_results_beside_its_name(backtest):
    figure = percent(backtest.clv, "+") + (f" ± {percent(backtest.margin)}" if backtest.margin else "")
    cell = re.compile(rf"(?:\||CLV of) {re.escape(figure)}(?: \||\.)")
    [line] = [line for line in RESULTS.splitlines() if cell.search(line)]
    named = re.search(r"--(?:strategy|model) (\S+)", backtest.command)
    sport = backtest.command.split()[2]
    assert any(name in line for name in ([named[1]] if named else ["`daily`", f"`{sport}`", str(backtest.first)]))


def test_the_readme_repeats_only_figures_that_are_in_the_results():
    figures = re.findall(r"[+-][\d.]+%(?: ± [\d.]+%)?", (ROOT / "README.md").read_text())
    assert figures
    assert [figure for figure in figures if figure not in RESULTS] == []


def test_the_results_have_a_row_for_each_benchmark_and_no_other():
    rows = re.findall(r"^\| `(\w+)` \|", RESULTS.partition("## Simulations")[2], re.MULTILINE)
    assert set(rows) == {path.stem for path in (ROOT / "benchmarks").glob("[a-z]*.py")}


def test_the_table_of_settings_has_each_setting_and_no_other():
    rows = re.findall(r"^\| `TIPSTER_(\w+)` \|", (ROOT / "docs" / "operating.md").read_text(), re.MULTILINE)
    assert sorted(rows) == sorted(name.upper() for name in Settings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_source_file_that_a_page_names_exists(page):
    named = re.findall(r"`([a-z_]+/[a-z_/]+\.(?:py|toml))`", page.read_text())
    assert [path for path in named if not (ROOT / path).exists()] == []


def percent(share, sign=""):
    return f"{100 * share:{sign}.2f}".removesuffix("0") + "%"


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
