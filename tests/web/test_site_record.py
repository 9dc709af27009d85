"""The pages agree with the download, and say what a stranger needs in order to judge it."""

import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from msgspec import structs
from typer.testing import CliRunner

import tipster.cli.proof  # noqa: F401
from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Leg, Tip
from betting.events.facts import Score
from betting.forecasts.forecasts import WinPushChance
from betting.prices.markets import Pick
from betting.records.luck import Finding, Verdict
from betting.records.strategy_wording import OVERLAP, WEIGHTING
from betting.tips.availability import Availability
from storage.db.tables import EventRow
from storage.events import facts
from storage.money import wagers
from storage.status import bot_address
from storage.tips import journal, open_tips
from tests.kit.builders import FRIDAY, KICK_OFF, leg, wager
from tests.kit.site import site_of, win, words
from tests.kit.stage import visitors
from tipster.cli.app import app
from tipster.site import outdated
from web.site import wording

APRIL = "football-value-2026-04.html"
LATER = KICK_OFF + timedelta(days=70)


def tip(stage, event, strategy="football/value", *, start=KICK_OFF, **terms):
    """Publish a stake of 100 on a home side, and return a function that settles or corrects it."""
    home = f"Club {event}"
    made = wager(structs.replace(leg(event=event, start=start, **terms), home=home))
    with stage.database.write() as session:
        days = {"first_day": start.date(), "last_day": start.date()}
        session.merge(EventRow(id=event + 100, sport="football", key="", competition="E0", home=home, away="B", **days))
        made = structs.replace(made, legs=(structs.replace(made.legs[0], event=event + 100),))
        journal.publish(session, "football", strategy, Tip(made, 100_00), FRIDAY)
        stored = wagers.intern(session, "football", made)
    outcomes = [None]

    def settle(has_won, **closes):
        returns = round(made.odds * 10_000) * has_won
        outcomes.append(Outcome((returns, 10_000), (LegOutcome(returns / 10_000, (int(has_won), 0)),), **closes))
        with stage.database.write() as session:
            wagers.set_outcome(session, stored, outcomes[-1])
            journal.settle(session, stored, outcomes[-1], outcomes[-2], LATER)

    return settle


def figures_of(card):
    shown = {name.text: " ".join(name.find_next("dd").text.split()) for name in card("dt")}
    return shown["Tips settled"], shown["Profit"], shown["Yield"], shown["CLV"]


@pytest.mark.parametrize(("shows_open_tips", "settled"), [(False, "23"), (True, "29")])
def test_the_figures_are_those_of_verify_while_tips_are_open(stage, home, shows_open_tips, settled):
    names = {"football/value": 0, "football/daily": 30}  # each with its first match
    ends = [tip(stage, first + n, name, odds=2 + n / 100) for name, first in names.items() for n in range(26)]
    # A match that has moved by a day is one match to the database, and two to the download.
    moved = {"odds": 3, "start": KICK_OFF + timedelta(1)}
    ends += [tip(stage, first + n, name, **moved) for name, first in names.items() for n in (0, 3, 6)]
    late = [*ends[20:26], *ends[46:52]]
    for place, end in enumerate(ends):
        if end not in late:
            end(place % 26 % 3 == 0 or place >= 52, clv=place % 7 / 50 - 0.04)
    with stage.database.write() as session:
        last = wager(event=101, start=LATER + timedelta(1))
        number = journal.publish(session, "football", "football/value", Tip(last, 100_00), LATER)
        open_tips.save(session, {number: Availability(last.start)})
    for end in late:
        end(True, clv=0.3)
    for end in (ends[10], ends[36]):
        end(True, clv=-0.2)

    site = site_of(stage, open_tips=shows_open_tips)

    said = CliRunner().invoke(app, ["verify", str(home / "site/record.jsonl")]).stdout
    front = BeautifulSoup(site["index.html"], "html.parser")
    for name in names:
        verified = re.search(rf"{name}: (\d+) settled.* profit (\S+) · yield (.+) · CLV (.+)", said).groups()
        page = name.replace("/", "-")
        pages = (BeautifulSoup(site[f"{page}{month}.html"], "html.parser") for month in ("", "-2026-04"))
        card = front.select_one(f'h3 a[href="{page}.html"]').find_parent("section")
        assert {*map(figures_of, [card, *pages])} == {verified} and verified[0] == settled
        assert site[f"{page}-2026-04.html"].count('id="tip-') == int(settled)
    assert f"{re.search('football/value: .* CLV (.+)', said)[1]} against the closing" in words(site["index.html"])
    assert ("Results go up to 27 Jun 2026" in words(site["index.html"])) != shows_open_tips


def test_the_front_page_leads_with_the_longest_value_record_and_links_to_the_experiments(stage):
    for event, clv in enumerate((-0.01, -0.03)):
        tip(stage, event)(False, clv=clv)
    tip(stage, 2, "nfl/value")(True, clv=0.2)
    tip(stage, 3, "football/dixon-coles")(True, clv=0.3)

    site = site_of(stage)

    front = words(site["index.html"])
    assert "Football value tips -2.0% against the closing prices over 2 tips" in front
    assert "Can that be luck? Yes. Too early to tell." in front and "Telegram bot" in front
    assert re.search("best first .* NFL value tips .* Football value tips Only odds", front)
    assert "goals model" not in front and 'href="experiments.html"' in site["index.html"]
    assert "Football goals model The textbook" in words(site["experiments.html"])
    assert WEIGHTING in front and front.count(OVERLAP) == 1 and OVERLAP not in words(site["nfl-value.html"])


@pytest.mark.parametrize(
    ("verdict", "answer"),
    [
        (Verdict(Finding.LUCK, 0.4), "Yes. No better"),
        (Verdict(Finding.SHOPPING, 0.4), "It beats"),
        (Verdict(Finding.SKILL_AND_CLV, 0.001), "Hardly. Better"),
    ],
)
def test_the_question_of_luck_is_answered_by_the_verdict(verdict, answer):
    assert wording.can_be_luck(verdict).startswith(answer)


@pytest.mark.parametrize(("invite_only", "said"), [(False, "Subscribe on Telegram"), (True, "is by invitation")])
def test_the_front_page_links_to_the_bot_once_that_is_known(stage, home, invite_only, said):
    before = site_of(stage)["index.html"]
    with stage.database.write() as session:
        bot_address.LATEST.put(session, bot_address.BotAddress("OurBot", invite_only))
        assert outdated(stage.job_context, home / "site", session, stage.clock.now)

    after = site_of(stage)["index.html"]

    assert "t.me" not in before and "ask whoever runs this site" in before and "too early to tell" in before
    assert said in after and re.findall('href="(http.*?)"', after) == ["https://t.me/OurBot"]


def test_a_corrected_result_is_said_beside_the_tip_and_on_its_strategy_s_page(stage):
    win(stage)
    assert "orrect" not in words(site_of(stage)[APRIL])
    stage.clock.now += timedelta(hours=1)
    stage.result("Ashwick", "Dunmere", 0, 1)
    stage.settle()

    site = site_of(stage)

    assert re.search(r"-113.63 lost .* Corrected .*: it stood as won on 2–0, and paid 238.62", words(site[APRIL]))
    assert f'href="{APRIL}#tip-' in site["football-value.html"]


def test_a_tip_shows_its_exact_odds_and_each_kind_of_close(stage):
    settle = tip(stage, 1, odds=1.9259)
    settle(True, provisional_clv=0.25)
    site = site_of(stage)
    assert "+92.59 won Club 1 at 1.9259" in words(site[APRIL]) and "CLV None" in words(site[APRIL])
    assert "Polymarket's close 1.541 · provisional CLV +25.0%" in words(site[APRIL])
    assert "25.0%" not in site["index.html"] + site["football-value.html"] and "none with a" in site["index.html"]

    settle(True, clv=1.9259 / 2 - 1)
    assert "replaced" not in site_of(stage)[APRIL]
    settle(True, clv=1.9259 / 1.9 - 1)
    tip(stage, 2)(False)
    site = site_of(stage)

    assert re.search(r"No closing price .* Closing price 1.90 .* replaced .*: it was 2.00\.", words(site[APRIL]))
    assert "after a correction" not in site["football-value.html"]


def test_a_month_has_a_heading_for_each_day_and_its_neighbours_at_both_ends(stage):
    ends = [tip(stage, n, start=KICK_OFF + timedelta(days)) for n, days in enumerate((0, 20, 21, 20, 50))]
    for end in ends:
        end(True)

    may = BeautifulSoup(site_of(stage)["football-value-2026-05.html"], "html.parser")

    order = [each.get("id") or each.text for each in may.select("h2, li, a[rel]")]
    pager = ["← April 2026", "June 2026 →"]
    assert order[:-1] == [*pager, "Saturday 9 May", "tip-3", "Friday 8 May", "tip-4", "tip-2", *pager]


@pytest.mark.parametrize(("corrected", "profit"), [((0, 1), "-10.00"), ((3, 1), "+70.00")])
def test_a_treble_that_is_lost_before_its_last_leg_verifies_all_the_way(stage, home, corrected, profit):
    starts = {"Ashwick": KICK_OFF, "Calder": KICK_OFF + timedelta(days=1), "Fenwick": KICK_OFF + timedelta(days=2)}
    for club, start in starts.items():
        stage.fixture(club, start=start)
    with stage.database.write() as session:
        events = facts.events(session, "football", FRIDAY, FRIDAY.date())
        legs = [Leg.on(event, Pick("1x2", "home"), WinPushChance(0.5), 2.0) for event in events]
        journal.publish(session, "football", "football/daily", Tip(wager(*legs), 10_00), FRIDAY)

    def published(club, *score):
        stage.clock.now += timedelta(hours=1)
        stage.result(club, visitors(club), *score, start=starts[club], closing=(2.0, 4.0, 4.0))
        stage.settle()
        pages = site_of(stage)
        verified = CliRunner().invoke(app, ["verify", str(home / "site" / "record.jsonl")])
        assert verified.exit_code == 0, verified.output
        return verified.output + words(pages["football-daily-2026-04.html"])

    assert "profit -10.00" in published("Ashwick", 0, 1)
    stage.clock.now += timedelta(hours=1)
    stage.report("Ashwick", "Dunmere", KICK_OFF, (Score(*corrected), stage.clock.now))
    published("Calder", 1, 0)
    said = published("Fenwick", 1, 0)

    assert f"profit {profit}" in said and "CLV +0.0%" in said and "replaced" not in said
    assert ("Corrected" in said) == (corrected != (0, 1))
