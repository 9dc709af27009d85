"""Multiples, free text, settling by hand, and the bets that the bot asks about."""

from datetime import timedelta
from random import Random

import pytest
from msgspec import structs

from betting.bets.own_bets import Draft, LegTerms, Terms, can_all_win, free_text
from betting.bets.wagers import JOINED
from betting.competitions.competition import competition_of
from betting.events.facts import Score
from betting.prices.bookmakers import known_names
from betting.prices.markets import MARKETS, Pick
from betting.prices.odds import STYLES
from bot.parsing import bet_parsing
from bot.views import own_bets as views
from jobs.publishing.digest import digest
from services import own_bets
from services.access import Caller
from services.bet_search import BetSearch
from services.parsing.bet_figures import price
from services.wording.formatting import Formatter
from services.wording.language import languages, speaking
from storage.events import facts
from tests.bot.commands.test_own_bets import CLOSE, book, faults, press
from tests.kit.builders import KICK_OFF

SUNDAY = KICK_OFF + timedelta(days=1)


@pytest.fixture
def stage(stage):
    stage.subscribe()
    stage.fixture("Ashwick", "Dunmere")
    stage.fixture("Calder", "Elmford", SUNDAY)
    stage.publish()
    stage.deliver()
    return stage


def finish(stage, home, away, *score, start=KICK_OFF):
    stage.result(home, away, *score, start=start, closing=CLOSE)
    stage.settle()
    return "\n".join(stage.deliver())


def test_each_kind_of_bet_settles_itself_and_has_a_clv_only_where_the_close_prices_it(stage):
    due = {
        "ashwick 2.75 + calder 2.5": (68_75, 0.1),
        "ashwick + calder 7.5": (75_00, 0.2),
        "ashwick 2 & over 2.5 2 + elmford or draw 2": (0, None),
        "ashwick & over 2.5 3": (30_00, None),
        "over 3.5 & ashwick 5": (0, None),
        "ashwick or draw 1.5": (15_00, 0.1),
        "dunmere or draw 2": (0, 0.2),
        "dunmere btts 2": (20_00, None),
        "calder btts 2": (0, None),
        "dunmere 1-2 9": (90_00, None),
        "dunmere 2-1 9": (0, None),
    }
    for words in due:
        stage.ask(f"/bet {words} 10")

    finish(stage, "Ashwick", "Dunmere", 2, 1)
    finish(stage, "Calder", "Elmford", 1, 0, start=SUNDAY)

    paid = [(bet.payout, bet.outcome.clv and round(bet.outcome.clv, 3)) for bet in book(stage)]
    assert paid == list(due.values()) and faults(stage) == []


def test_a_multiple_is_lost_as_soon_as_a_leg_is_and_is_told_once(stage):
    stage.ask("/bet ashwick 2.75 + calder 2.5 10")

    assert "Your own bets: -10.00" in finish(stage, "Ashwick", "Dunmere", 0, 1)
    assert "Your own bets" not in finish(stage, "Calder", "Elmford", 1, 0, start=SUNDAY)
    assert book(stage)[0].outcome.clv == pytest.approx(0.1) and faults(stage) == []


def test_a_shared_price_with_a_refunded_leg_waits_for_its_holder(stage):
    stage.ask("/bet ashwick dnb + calder 4 10")
    finish(stage, "Ashwick", "Dunmere", 1, 1)
    finish(stage, "Calder", "Elmford", 1, 0, start=SUNDAY)
    stage.clock.now += timedelta(days=6)

    digest(stage.job_context)

    assert book(stage)[0].outcome is None and "How did your bet #1 end?" in "".join(stage.deliver())
    assert "Say what it paid" in str(press(stage, stage.ask("/bet #1"), "Won"))
    assert "stake included" in stage.text("/bet #1 won 8") and "Result: +8.00" in stage.text("/bet #1 won 18")


def test_a_shared_price_is_not_shown_as_the_last_legs(stage):
    stage.ask("/bet ashwick + calder 4 10")

    assert finish(stage, "Ashwick", "Dunmere", 0, 1).count("at 4.00") == 1


def test_a_lost_multiple_opens_again_if_its_losing_score_is_corrected(stage):
    assert "after the start" not in stage.text('/bet ashwick 2 + "Saka to score" 3 10')
    finish(stage, "Ashwick", "Dunmere", 0, 1)
    assert book(stage)[0].payout == 0
    stage.clock.now += timedelta(days=3)
    digest(stage.job_context)

    stage.report("Ashwick", "Dunmere", KICK_OFF, (Score(2, 1), stage.clock.now))
    stage.settle()

    assert book(stage)[0].outcome is None and faults(stage) == []
    stage.clock.now += timedelta(days=2)
    digest(stage.job_context)
    assert "How did your bet #1 end?" in "".join(stage.deliver())
    assert "won, lost, void" in stage.text("/bet #1 half won") and "Result: +50.00" in stage.text("/bet #1 vunnen")


@pytest.mark.parametrize(
    ("words", "asked", "label", "recorded"),
    [
        ("ashwick + draw 1.12 20", "double chance", "Record this", "Ashwick or draw at 1.12"),
        ("ashwick + dunmere 1.3 20", "double chance", "Record this", "Ashwick or Dunmere at 1.30"),
        ("ashwick 2.10 100 210", "Which bet", "Record 2", "Stake 100.00"),
        ("ashwick v dunmere -1 3 20", "Which bet", "Record 2", "Dunmere -1 at 3.00"),
        ("ashwick-dunmere 2 + calder 9 20", "Which bet", "Record 2", "Dunmere\n+ Calder"),
        ("ashwick 2.5 2 100", "Is this the bet", "Record this", "Stake 2,100.00"),
        ("ashwick correct score 9 20", "“correct score”", "Record this", "“ashwick correct score” at 9.00"),
        ("Saka gör mål 3 20", "no team called “Saka gör mål”", "Record this", "“Saka gör mål” at 3.00"),
        ("ashwick corners over 9.5 2 20", "“corners”", "Record this", "“ashwick corners over 9.5” at 2.00"),
        ("ashwick, dunmere 3 20", "do not understand", "Record this", "“ashwick, dunmere” at 3.00"),
    ],
)
def test_a_doubtful_bet_is_recorded_only_once_a_reading_is_chosen(stage, words, asked, label, recorded):
    question = stage.ask(f"/bet {words}")
    assert asked in question.paragraphs[0][0] and book(stage) == []

    assert recorded in "\n".join(press(stage, question, label).paragraphs[0])
    assert "out of date" in press(stage, question, label).toast and len(book(stage)) == 1


def test_picks_that_cannot_be_one_bet_are_refused(stage):
    assert "repeat or oppose" in stage.text("/bet ashwick 0-0 & btts 9 10")
    assert "after every leg" in stage.text("/bet ashwick + calder 3 + “rain” 2 10") and book(stage) == []


def test_a_day_picks_the_match(stage):
    stage.fixture("Ashwick", "Calder", KICK_OFF + timedelta(days=4))

    assert "Ashwick v Calder" in stage.text("/bet ashwick on wednesday 2 10")
    assert "no such match" in stage.text("/bet ashwick monday 2 10")


@pytest.mark.parametrize(
    ("said", "payout"), [("won", 25_00), ("lost", 0), ("void", 10_00), ("cashout 13,50", 13_50), ("vann 30", 30_00)]
)
def test_a_word_by_hand_stands_against_the_result_until_it_is_taken_back(stage, said, payout):
    stage.ask("/bet dunmere 2.5 10")
    stage.ask(f"/bet #1 {said}")

    assert "Your own bets" not in finish(stage, "Ashwick", "Dunmere", 1, 0)
    assert book(stage)[0].payout == payout and faults(stage) == []
    assert "Result: -10.00" in stage.text("/bet #1 open") and faults(stage) == []


def test_a_free_text_bet_is_asked_about_once(stage):
    stage.ask('/bet "Saka to score" 3 10')
    assert "Say what it paid" in stage.text("/bet #1 cashout")
    told = []
    for _ in range(4):
        stage.clock.now += timedelta(days=1)
        digest(stage.job_context)
        told += [text for text in stage.deliver() if "How did your bet #1 end?" in text]

    press(stage, stage.ask("/bet #1"), "Won")

    assert len(told) == 1 and book(stage)[0].payout == 30_00 and "+20.00 from 1 bet" in stage.text("/mine")


def test_a_whole_bet_replaces_one_under_its_number(stage):
    stage.ask("/bet ashwick 2 10")

    stage.ask("/bet #1 ashwick + calder 5 20")
    stage.ask("/bet #1 @6")

    assert [(bet.id, len(bet.wager.legs), bet.wager.odds, bet.stake) for bet in book(stage)] == [(1, 2, 6, 20_00)]


def random_terms(random, events):
    legs, is_one_price = [], random.random() < 0.3
    odds = lambda: price(random.choice(["1.01", "1.9", "2", "12", "1.952", "4/6", "10/3", "-115", "+250"]))  # noqa: E731
    for event in random.sample([*events, None], random.randint(1, 3)):
        if event is None:
            words = random.choice(["Saka to score", 'A "B" + C & 2-1', "över 2,5 mål på lör", "stake 10 <b>"])
            legs.append(free_text(words, JOINED if is_one_price else odds()))
            continue
        picks = []
        for market in random.choices(
            [each for each in MARKETS.values() if each.code != "winner"], k=random.randint(1, 2)
        ):
            line = random.randint(1 if market.code == "total" else -9, 14) / 4 if market.has_line else None
            pick = Pick(market.code, random.choice(market.selections[:60]), line)
            picks += [pick] if can_all_win([*picks, pick], competition_of("E0").rules) else []
        legs += [LegTerms(event.id, pick, JOINED) for pick in picks]
        legs[-1] = legs[-1]._replace(odds=JOINED if is_one_price else odds())
    legs[-1] = legs[-1]._replace(odds=odds())
    return Terms(tuple(legs), random.choice(["", "", "Uncle Bob + 2", *random.sample(sorted(known_names()), 3)]))


def test_what_is_printed_for_a_bet_parses_back_to_that_bet(stage):
    awkward = ["Brighton & Hove", "Schalke 04", "Sheffield Wednesday", "1860 Munich", "Nott'm Forest", "Man United"]
    for days, (home, away) in enumerate(zip(awkward, [*awkward[1:], "Ashwick"], strict=True), -3):
        stage.fixture(home, away, KICK_OFF + timedelta(days=3 * days, hours=days))
    caller, random = Caller(stage.bot_context, 7, 7), Random(24)
    with stage.database.read() as session:
        events = facts.events(session, "football", caller.now, (caller.now - timedelta(days=30)).date())
    search = BetSearch(caller)

    for _ in range(200):
        draft = Draft(random_terms(random, events), random.choice([1, 10_00, 12_50, 100_210_00, 1_500_00]))
        preferences = structs.replace(caller.preferences, odds_format=random.choice(STYLES))
        with speaking(random.choice(list(languages()))):
            lines = views.terms(own_bets.wager_of(caller, draft.terms), draft.stake, Formatter(preferences, caller.now))

        assert search.drafts(bet_parsing.readings("\n".join(lines), search.names.is_in_a_name)) == ([draft], ""), lines
