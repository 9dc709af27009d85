"""What users see of the learnt edge: in a tip, "Why?", /match, /record, /status and the operators' notices."""

from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs

from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet
from betting.competitions.competition import COMPETITIONS
from betting.edge.fits import PLAIN, Claims, Fit, Standing
from betting.edge.segments import Segment, SharpSource
from betting.notices import EdgeStanding
from betting.preferences import Preferences
from betting.records.edge_wording import GROUPS
from betting.records.record import record_of
from bot.views import bets, edges, records
from bot.views.notices import notice_lines
from services.wording.formatting import Formatter
from services.wording.language import speaking
from storage.events import changed_events
from storage.events.edges import save_fits
from tests.kit.builders import FRIDAY, wager
from tests.kit.moving_prices import move
from tests.kit.stage import FAIR, NO_EDGE, VALUE
from tipster.site import write_site

MAJOR = Segment("football", "major-leagues", SharpSource.EXCHANGE)
PROVEN = Fit(MAJOR, PLAIN, Standing.PROVEN, 1204, claims=Claims(120, 0.021, 0.018, 0.006))
SILENT = Fit(Segment("football", "cups", SharpSource.POLYMARKET, lines=True), PLAIN, Standing.SILENT, 300)
FIGURES = "Claimed +2.1%, came +1.8% ± 0.6%, on 120 closes"


def learn(stage, *fits):
    with stage.database.write() as session:
        save_fits(session, "football", list(fits))
        changed_events.mark(session, "football")


def pressed(stage, data):
    return "\n".join(line for lines in stage.press(data).paragraphs for line in lines)


def why(stage):
    return pressed(stage, "why:1")


@pytest.mark.parametrize(("fits", "is_unproven"), [((), True), ((PROVEN,), False)])
def test_a_tip_says_unproven_until_its_segment_has_closes_enough(stage, fits, is_unproven):
    stage.subscribe()
    learn(stage, *fits)
    move(stage, VALUE)

    shown = [*stage.deliver(), stage.text("/value"), stage.text("/tips")]

    assert ["+5.0% · unproven" in text for text in shown] == [is_unproven] * 3
    assert ("“Unproven” means" in why(stage), "an independent close yet" in why(stage)) == (is_unproven,) * 2


def test_record_and_the_site_show_every_segment_and_why_only_its_own(told, tmp_path):
    assert "Polymarket's close does not count" in pressed(told, "claims")
    learn(told, PROVEN, SILENT)

    listed = pressed(told, told.ask("/record").buttons[-1][0].data)
    write_site(told.job_context, tmp_path / "site", False)

    assert (
        f"Major football leagues\nWho wins, against exchanges: proven, learnt from 1,204 closes\n   {FIGURES}" in listed
    )
    assert "Football cups\nHandicaps and totals, against Polymarket alone: silent" in listed
    assert FIGURES in why(told) and "cups" not in why(told)
    page = (tmp_path / "site" / "edge.html").read_text("utf-8")
    assert all(
        part in page for part in ("Football cups", "<td>120</td><td>+2.1%", "+1.8% <small>± 0.6%", "Silent, after")
    )


def test_every_group_has_a_name_and_a_competition_on_its_own_has_its_own():
    alone = structs.replace(PROVEN, segment=Segment("ncaaf", "NCAAF", SharpSource.BOOKMAKER))
    with speaking("sv"):
        assert COMPETITIONS["NCAAF"].translations["sv"] in edges.of_tip(alone)[0]
    assert {each.group for each in COMPETITIONS.values()} - {""} == GROUPS.keys()


@pytest.mark.parametrize(
    ("notice", "words"),
    [
        (EdgeStanding(structs.replace(PROVEN, standing=Standing.SILENT)), "value tips have stopped"),
        (EdgeStanding(PROVEN, was_silent=True), "value tips again"),
        (EdgeStanding(PROVEN), "no longer unproven"),
    ],
)
def test_the_operator_hears_what_has_changed_with_its_figures(notice, words):
    news, _standing, figures = notice_lines(notice)

    assert "Major football leagues" in news and words in news and figures == FIGURES


def test_status_lists_the_silent_segments(stage):
    stage.bot_context = replace(stage.bot_context, admins=[7])
    learn(stage, PROVEN, SILENT)

    said = stage.text("/status")

    assert "🔇 Football cups · Handicaps and totals, against Polymarket alone" in said and "Major" not in said


def test_a_second_sharp_source_that_joins_moves_no_price(told):
    told.clock.now += timedelta(minutes=10)
    move(told, VALUE | {"Pinnacle": (1.96, 4.0, 4.0)})

    assert "(Pinnacle + Smarkets" in why(told) and "We have seen no move since Fri 17:03" in why(told)

    move(told, VALUE | {"Smarkets": (1.96, 4.0, 4.0), "Pinnacle": (1.96, 4.0, 4.0)})
    assert "It has moved: 1.99 (Fri 17:16) → 1.97" in why(told)


def test_a_move_from_before_a_second_sharp_source_joined_is_still_shown(stage):
    stage.subscribe()
    stage.fixture(odds=NO_EDGE | {"Smarkets": (2.2, 3.6667, 3.6667)})
    move(stage, VALUE | {"Pinnacle": FAIR})

    assert "Smarkets has moved: 2.20 (Fri 17:00) → 2.00" in why(stage)


def test_why_says_what_form_adds_to_a_tip_whose_lowest_price_is_under_the_sharp_one(stage):
    """The stage's `form` gives the visitors 30%, and the sharp price 25%."""
    stage.subscribe()
    learn(stage, structs.replace(PROVEN, coefficients=(0.25, 1, 0, 0, 0, 0, 0.2)))
    move(stage, NO_EDGE | {"Bet365": (1.85, 3.6, 4.08)})

    (tip,) = stage.deliver()

    assert "Our chance 26.1% · expected +6.6%\nTake 3.88 or better" in tip
    assert "Sharp price: 4.00" in why(stage) and "Our chance is 26.1%" in why(stage)
    parts = "Expected +6.6% at 4.08:\n• +2.0% by the sharp price\n• +4.1% for the teams' form\n• +0.5% as past closes"
    assert parts in why(stage) and "Form is why" in why(stage)
    assert "⭐ Dunmere 26.1%" in stage.text("/match ashwick") and "Ashwick to win: 49%" in stage.text("/match ashwick")
    assert "expected +6.6%" in stage.text("/bet dunmere 4.08 50")

    stage.result("Ashwick", "Dunmere", 0, 1)
    afterwards = why(stage)
    assert all(part in afterwards for part in ("Our chance is 26.1%", "+4.6% for form and past closes", "Form is why"))


def test_a_sharp_price_that_has_drifted_past_the_tip_is_not_put_down_to_form(told):
    move(told, VALUE | {"Smarkets": (2.2, 3.6667, 3.6667)})

    assert "It was 50.0% when first tipped." in why(told) and "It has moved: 2.00" in why(told)
    assert "Form is why" not in why(told)


def test_a_provisional_clv_is_shown_on_its_bet_and_in_no_mean():
    bet = Bet(
        1, "football/value", FRIDAY, wager(), 10_00, Outcome((0, 1), (LegOutcome(0, (0, 1)),), provisional_clv=0.04)
    )

    assert bets.lines(bet, Formatter(Preferences(), FRIDAY))[-1].endswith("provisional CLV +4.0%")
    assert records.figures(record_of([bet]))[0].startswith("no CLV")
