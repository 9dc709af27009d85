import pytest

from betting.bets.money import payout
from betting.bets.own_bets import LARGEST_STAKE, LegTerms, Terms
from betting.errors import UserError
from betting.prices.markets import Pick
from betting.prices.odds import exact
from bot.parsing import bet_parsing
from bot.parsing.own_bet_terms import packed, unpacked


def brief(reading):
    legs = (
        " ".join(
            str(part)
            for part in (*leg.match, leg.team, leg.pick.selection, leg.pick.line, f"@{leg.odds:g}")
            if part not in ("", None)
        )
        for leg in reading.legs
    )
    return f"{' + '.join(legs)} for {reading.stake / 100:g} {reading.bookmaker}".strip() + "?" * reading.is_doubtful


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("arsenal 4,7 80 unibet", "arsenal home @4.7 for 80 Unibet"),
        ("man city @1.95 1 500 kr hos bet 365", "man city home @1.95 for 1500 Bet365"),
        ("schalke 04 2 100", "schalke 04 home @2 for 100"),
        ("hannover 96 -0,25 2,00 100 kr 888", "hannover 96 home -0.25 @2 for 100 888sport"),
        ("leeds v wolves draw 7/2 £12.50", "leeds wolves leeds draw @4.5 for 12.5"),
        ("leeds över 2,5 1,9 50 hos Uncle Bob", "leeds over 2.5 @1.9 for 50 Uncle Bob"),
        ("76ers under 220 -125 50", "76ers under 220.0 @1.8 for 50"),
        ("lakers +150 2 000", "lakers home @2.5 for 2000"),
        ("leeds dnb evens 10", "leeds home 0.0 @2 for 10"),
        ("leeds draw no bet 2 10", "leeds home 0.0 @2 for 10"),
        ("arsenal u2.5 1.9 80", "arsenal under 2.5 @1.9 for 80"),
        ("leeds u 2.5 2 100", "leeds under 2.5 @2 for 100"),
        ("man u 2.5 100", "man u home @2.5 for 100"),
        ("arsenal över 2,5 mål 1,9 80", "arsenal over 2.5 @1.9 for 80"),
        ("arsenal ah-1 3.9 80", "arsenal home -1.0 @3.9 for 80"),
        ("arsenal + 1.5 1.9 80", "arsenal home 1.5 @1.9 for 80"),
        ("arsenal to win at 2.1 80", "arsenal home @2.1 for 80"),
        ("arsenal 12 1 000", "arsenal home @12 for 1000"),
        ("arsenal 2,1 2 500", "arsenal home @2.1 for 2500"),
        ("arsenal 2.1 365", "arsenal home @2.1 for 365"),
        ("arsenal 2.1 100 at 365", "arsenal home @2.1 for 100 Bet365"),
        ("arsenal 80 @ 2.1", "arsenal home @2.1 for 80"),
        ("arsenal 80 kr 3", "arsenal home @3 for 80"),
        ("hannover 96 2.00 100", "hannover 96 home @2 for 100"),
        ("£10 on leeds at 3/5 with coral", "leeds home @1.6 for 10 Coral"),
        ("100 kr på leeds till 1,60", "leeds home @1.6 for 100"),
        ("leeds at 1.6 for 10", "leeds home @1.6 for 10"),
        ("nottingham for 2.1 10", "nottingham for home @2.1 for 10"),
        ("sheffield wednesday 2.1 10", "sheffield wednesday home @2.1 for 10"),
        ("leeds, draw, 3.4, 10", "leeds draw @3.4 for 10"),
        ("leeds 1.90 + wolves 1.60 10", "leeds home @1.9 + wolves home @1.6 for 10"),
        ("leeds+wolves+hull treble 7 10", "leeds home @1 + wolves home @1 + hull home @7 for 10"),
        ("leeds to win and both teams to score 3 10", "leeds home @1 + yes @3 for 10"),
        ("leeds och båda lagen gör mål 3 10", "leeds home @1 + yes @3 for 10"),
        ("leeds btts no 2 10", "leeds no @2 for 10"),
        ("leeds eller oavgjort 1,3 10", "leeds home-draw @1.3 for 10"),
        ("leeds or wolves 1.3 10", "leeds wolves leeds home-away @1.3 for 10"),
        ("leeds 2-1 9 10", "leeds 2-1 @9 for 10"),
        ("“A + B & 2.5 mål” 2 10", "A + B & 2.5 mål @2 for 10"),
        ("leeds to win 2-1 9 10", "leeds 2-1 @9 for 10"),
        ("leeds correct score 2-1 9 10", "leeds 2-1 @9 for 10"),
        ("leeds double chance 1.2 10", "leeds home-draw @1.2 for 10"),
        ("double chance leeds or draw 1.2 10", "leeds home-draw @1.2 for 10"),
        ("leeds win or draw 1.2 10", "leeds home-draw @1.2 for 10"),
        ("leeds to beat hull 2 10", "leeds hull leeds home @2 for 10"),
        ("leeds-1.5 2.6 £ 10", "leeds home -1.5 @2.6 for 10"),
        ("lakers u 220.5 -125 10", "lakers under 220.5 @1.8 for 10"),
        ("leeds - hull 1 2,10 100", "leeds hull leeds home @2.1 for 100"),
        ("leeds-hull X2 2,10 100", "leeds hull leeds draw-away @2.1 for 100"),
        ("leeds-hull over 2 1.5 10", "leeds-hull over 2.0 @1.5 for 10"),
        ("leeds-hull 2 4 100", "leeds-hull home @2 for 4100? | leeds hull leeds away @4 for 100"),
        ("man u 2.5 2 100", "man u home @2.5 for 2100?"),
        ("arsenal 18/4 2 100", "arsenal home @5.5 for 2100?"),
        ("arsenal 5 1.85", "arsenal home @5 for 1.85 | arsenal home @1.85 for 5?"),
        ("arsenal 100 2", "arsenal home @100 for 2 | arsenal home @2 for 100?"),
        ("arsenal 1,500 2.1", "arsenal home @1.5 for 2.1 | arsenal home @2.1 for 1500?"),
        ("arsenal 2.10 100 210", "arsenal home @2.1 for 100210? | arsenal home @2.1 for 100?"),
        ("arsenal 2.10 100 250", "arsenal home @2.1 for 100250?"),
        ("arsenal 80 2.10", "arsenal home @80 for 2.1 | arsenal home @2.1 for 80?"),
        ("arsenal 2.1 100 365", "arsenal home @2.1 for 100365? | arsenal home @2.1 for 100 Bet365"),
        ("hannover 96 2 100", "hannover home @96 for 2100? | hannover 96 home @2 for 100"),
    ],
)
def test_a_bet_is_read_in_every_way_that_it_can_be_meant(text, meant):
    assert " | ".join(map(brief, bet_parsing.readings(text))) == meant


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("arsenal 2.1", "Give the pick, the odds and the stake"),
        ("2.1 80", "Give the pick"),
        ("arsenal + 2.1", "Give the pick"),
        ("arsenal 0.5 10", "“0.5” is no price"),
        ("arsenal -1.5 80", "“-1.5” is no price"),
        ("arsenal 2 0", "Give a stake above 0"),
        ("arsenal 2 -5", "“-5” is no amount"),
        ("arsenal over 1.9 80", "Give the pick"),
        ("arsenal over 2.4 1.9 80", "“2.4” is no line"),
        ("arsenal 1.5 1.9 80", "I do not understand “1.5”"),
        ("arsenal draw btts 9 80", "I do not understand “btts”"),
        ("arsenal 2.1 80 dnb", "“dnb” goes before the odds"),
        ("arsenal 2.1 80 unibet over", "goes before the odds"),
        ("arsenal 2.1 80 at unibet -1.5", "goes before the odds"),
        ("arsenal 2.1 80 at draw", "“draw” goes before the odds"),
        ("arsenal 2.1 80 corners", "write “at corners”"),
        ("arsenal 2.1 80 unibet 1h", "no bookmaker “unibet 1h”"),
        ("arsenal 2.1 80 live", "I do not understand “live”"),
        ("arsenal 2.1 80 at betfair lay", "I do not understand “lay”"),
        ("arsenal 2.1 80 hos unibet free bet", "I do not understand “free bet”"),
        ("arsenal + leeds treble 3 10", "“treble” does not fit"),
        ('"Saka to score 3 10', "quotation mark is missing"),
        ("leeds + " * 20 + "hull 9 10", "from one to 20 legs"),
        ("leeds " * 400, "2000 characters"),
    ],
)
def test_a_wrong_bet_is_told_what_to_type(text, said):
    with pytest.raises(UserError, match=said):
        bet_parsing.readings(text)


@pytest.mark.parametrize(
    ("text", "odds", "stake"),
    [
        ("1 500", None, 1500_00),
        ("2 050", None, 2050_00),
        ("2.00 500", 2, 500_00),
        ("2,10 2 500", 2.1, 2500_00),
        ("2.30 kr", None, 2_30),
        ("odds 2.30", 2.3, None),
        ("7/2", 4.5, None),
    ],
)
def test_the_figures_of_a_known_pick_are_read_where_they_are_clear(text, odds, stake):
    assert bet_parsing.figures(text) == (odds, stake, None)


@pytest.mark.parametrize("stake_was_asked", [False, True])
@pytest.mark.parametrize(("text", "said"), [("2 500", "two ways"), ("2.30", "the odds or the stake")])
def test_figures_that_can_be_read_in_two_ways_are_asked_about(text, said, stake_was_asked):
    with pytest.raises(UserError, match=said):
        bet_parsing.figures(text, stake_was_asked)


def test_many_twos_are_read_both_as_odds_and_as_signs():
    first, *_mixed, last = bet_parsing.readings("leeds-hull 2 + " * 5 + "arsenal 90 10")

    assert (first.legs[0].odds, {leg.pick.selection for leg in last.legs[:5]}) == (2, {"away"})


def test_a_small_figure_is_a_stake_only_when_one_was_asked_for():
    assert [bet_parsing.figures(text, stake_was_asked=True)[1] for text in ("5", "12.50")] == [5_00, 12_50]
    with pytest.raises(UserError, match="the odds or the stake"):
        bet_parsing.figures("5")


def test_a_fractional_price_pays_in_full():
    assert payout(30_00, exact(bet_parsing.readings("leeds 1/3 30")[0].legs[0].odds)) == 40_00


def test_the_longest_terms_fit_a_button_and_still_name_their_bookmaker():
    terms = Terms((LegTerms(99_999_999, Pick("handicap", "away", -112.25), 1.952),), "Betfair Sportsbook")

    back = unpacked(packed(terms))

    assert len(f"stake:{LARGEST_STAKE}:{packed(terms)}".encode()) <= 64
    assert back == terms
