import pytest

from betting.bets.money import payout
from betting.bets.own_bets import LARGEST_STAKE
from betting.errors import UserError
from betting.prices.markets import Pick
from betting.prices.odds import exact
from bot.parsing import bet_parsing
from bot.parsing.own_bet_terms import packed, unpacked
from services.own_bets import Terms


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("arsenal 4,7 80 unibet", (["arsenal"], None, None, 4.7, 80_00, "Unibet")),
        ("man city @1.95 1 500 kr hos bet 365", (["man city"], None, None, 1.95, 1500_00, "Bet365")),
        ("schalke 04 2 100", (["schalke 04"], None, None, 2.0, 100_00, "")),
        ("hannover 96 -0,25 2 100 kr 888", (["hannover 96"], None, -0.25, 2.0, 100_00, "888sport")),
        ("leeds v wolves draw 7/2 £12.50", (["leeds", "wolves"], "draw", None, 4.5, 12_50, "")),
        ("leeds över 2,5 1,9 50 hos Uncle Bob", (["leeds"], "over", 2.5, 1.9, 50_00, "Uncle Bob")),
        ("76ers under 220 -125 50", (["76ers"], "under", 220, 1.8, 50_00, "")),
        ("lakers +150 2 000", (["lakers"], None, None, 2.5, 2000_00, "")),
        ("leeds dnb evens 10", (["leeds"], None, 0, 2.0, 10_00, "")),
        ("leeds draw no bet 2 10", (["leeds"], None, 0, 2.0, 10_00, "")),
        ("arsenal u2.5 1.9 80", (["arsenal"], "under", 2.5, 1.9, 80_00, "")),
        ("arsenal o2.5 1.9 80", (["arsenal"], "over", 2.5, 1.9, 80_00, "")),
        ("arsenal över 2,5 mål 1,9 80", (["arsenal"], "over", 2.5, 1.9, 80_00, "")),
        ("arsenal ah-1 3.9 80", (["arsenal"], None, -1, 3.9, 80_00, "")),
        ("arsenal to win at 2.1 80", (["arsenal"], None, None, 2.1, 80_00, "")),
        ("arsenal 12 1 000", (["arsenal"], None, None, 12, 1000_00, "")),
        ("arsenal 2,1 2 500", (["arsenal"], None, None, 2.1, 2500_00, "")),
        ("arsenal 2.1 365", (["arsenal"], None, None, 2.1, 365_00, "")),
        ("arsenal 2.1 100 at 365", (["arsenal"], None, None, 2.1, 100_00, "Bet365")),
        ("arsenal 80 @ 2.1", (["arsenal"], None, None, 2.1, 80_00, "")),
        ("arsenal 80 kr 3", (["arsenal"], None, None, 3, 80_00, "")),
        ("hannover 96 2.00 100", (["hannover 96"], None, None, 2, 100_00, "")),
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
        ("arsenal 2.1 80 dnb", "“dnb” goes before the odds"),
        ("arsenal 2.1 80 unibet over", "goes before the odds"),
        ("arsenal 2.1 80 at unibet -1.5", "goes before the odds"),
        ("arsenal 2.1 80 at draw", "“draw” goes before the odds"),
        ("arsenal 2.1 80 corners", "write “at corners”"),
        ("arsenal 2.1 80 unibet ht", "no bookmaker “unibet ht”"),
        ("arsenal 2.1 100 365", "“100365” or “100 bet365”"),
        ("arsenal 80 2.10", "“2.10 80” or “80.00 2.10”"),
        ("hannover 96 2 100", "“96 2100” or “2.00 100”"),
    ],
)
def test_a_wrong_bet_is_told_what_to_type(text, said):
    with pytest.raises(UserError, match=said):
        bet_parsing.bet(text)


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
@pytest.mark.parametrize(("text", "said"), [("2 500", "“2500” or “2.00 500”"), ("2.30", "the odds or the stake")])
def test_figures_that_can_be_read_in_two_ways_are_asked_about(text, said, stake_was_asked):
    with pytest.raises(UserError, match=said):
        bet_parsing.figures(text, stake_was_asked)


def test_a_small_figure_is_a_stake_only_when_one_was_asked_for():
    assert [bet_parsing.figures(text, stake_was_asked=True)[1] for text in ("5", "12.50")] == [5_00, 12_50]
    with pytest.raises(UserError, match="the odds or the stake"):
        bet_parsing.figures("5")


def test_a_fractional_price_pays_in_full():
    assert payout(30_00, exact(bet_parsing.bet("leeds 1/3 30").odds)) == 40_00


def test_the_longest_terms_fit_a_button_and_still_name_their_bookmaker():
    terms = Terms(99_999_999, Pick("handicap", "away", -112.25), 1.952, "Betfair Sportsbook")

    back = unpacked(packed(terms))

    assert len(f"stake:{LARGEST_STAKE}:{packed(terms)}".encode()) <= 64
    assert (back.pick, back.odds, back.bookmaker) == (terms.pick, 1.952, terms.bookmaker)
