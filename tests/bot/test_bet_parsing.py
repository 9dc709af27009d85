import pytest

from betting.errors import UserError
from betting.markets import Pick
from betting.money import payout
from betting.odds import exact
from bot import bet_parsing
from bot.own_bet_terms import Terms


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("arsenal 4,7 80 unibet", (["arsenal"], None, None, 4.7, 80_00, "Unibet")),
        ("man city @1.95 1 500 kr hos bet 365", (["man city"], None, None, 1.95, 1500_00, "Bet365")),
        ("schalke 04 2 100", (["schalke 04"], None, None, 2.0, 100_00, "")),
        ("hannover 96 -0,25 2 100 888", (["hannover 96"], None, -0.25, 2.0, 100_00, "888sport")),
        ("leeds v wolves draw 7/2 £12.50", (["leeds", "wolves"], "draw", None, 4.5, 12_50, "")),
        ("leeds över 2,5 1,9 50 Uncle Bob", (["leeds"], "over", 2.5, 1.9, 50_00, "Uncle Bob")),
        ("76ers under 220 -125 50", (["76ers"], "under", 220, 1.8, 50_00, "")),
        ("lakers +150 2 000", (["lakers"], None, None, 2.5, 2000_00, "")),
        ("leeds dnb evens 10", (["leeds"], None, 0, 2.0, 10_00, "")),
    ],
)
def test_a_bet_is_read_as_people_type_it(text, meant):
    bet = bet_parsing.bet(text)

    assert (bet.teams, bet.selection, bet.line, bet.odds, bet.stake, bet.bookmaker) == meant


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("arsenal 2.1", "Give the team, the odds and the stake"),
        ("2.1 80", "Give the team"),
        ("arsenal 0.5 10", "“0.5” is no price"),
        ("arsenal -1.5 80", "“-1.5” is no price"),
        ("arsenal 2 0", "Give a stake above 0"),
        ("arsenal 2 -5", "“-5” is no amount"),
        ("arsenal over 1.9 80", "Give the line"),
        ("arsenal over 2.4 1.9 80", "“2.4” is no line"),
        ("arsenal 1.5 1.9 80", "is no amount"),
    ],
)
def test_a_wrong_bet_is_told_what_to_type(text, said):
    with pytest.raises(UserError, match=said):
        bet_parsing.bet(text)


def test_a_fractional_price_pays_in_full():
    assert payout(30_00, exact(bet_parsing.bet("leeds 1/3 30").odds)) == 40_00


def test_the_longest_terms_fit_a_button_and_still_name_their_bookmaker():
    terms = Terms(99_999_999, Pick("handicap", "away", -112.25), 1.952, "Betfair Sportsbook")

    back = Terms.unpacked(terms.packed())

    assert len(f"stake:{bet_parsing.LARGEST_STAKE}:{terms.packed()}".encode()) <= 64
    assert (back.pick, back.odds, bet_parsing.bookmaker_named(back.bookmaker)) == (terms.pick, 1.952, terms.bookmaker)
