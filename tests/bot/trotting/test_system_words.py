import pytest

from betting.errors import UserError
from betting.pools.choices import (
    NO_CHOICES,
    Draft,
    Horse,
    KeyHorses,
    LeastDividend,
    MostDividend,
    Multiplier,
    RankCount,
    RowSum,
)
from services.parsing import system_words

DRAFT = Draft(200_00, "value", NO_CHOICES.lock(Horse(1, 2), Horse(4, 4)))


def changed_by(draft, words):
    return system_words.changed_by(draft, words, 7)


@pytest.mark.parametrize("amount", ["1500", "1500 kr", "1500kr", "1500:-", "1 500", "1,500"])
@pytest.mark.parametrize(
    "words", ["spik 1:7", "utan 3:2, 5", "free 1:2", "key 2 1:7 2:4", "A 2-4", "dividend 1000", "reduced"]
)
def test_an_amount_after_any_choice_is_the_budget(words, amount):
    choices = changed_by(DRAFT, words).choices

    after = changed_by(DRAFT, f"{words} {amount}")

    assert (after.budget, after.choices) == (1500_00, choices)


@pytest.mark.parametrize(
    ("words", "least", "budget"),
    [
        ("dividend 100 000", 100_000_00, 200_00),
        ("dividend 5 000 kr 500", 5000_00, 500_00),
        ("dividend 100 reduced 500", 100_00, 500_00),
    ],
)
def test_a_dividend_keeps_its_own_thousands(words, least, budget):
    after = changed_by(DRAFT, words)

    assert (after.choices.conditions, after.budget) == ((LeastDividend(least),), budget)


@pytest.mark.parametrize("amount", ["500", "50 kr"])
def test_a_comma_may_come_before_the_budget(amount):
    assert changed_by(DRAFT, f"lock 1:7, {amount}") == changed_by(DRAFT, f"{amount} lock 1:7")


def test_a_budget_as_small_as_a_start_number_needs_its_unit():
    assert changed_by(DRAFT, "spik 1:7 8 kr").budget == 8_00
    with pytest.raises(UserError, match="“8” a horse or the budget"):
        changed_by(DRAFT, "spik 1:7 8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("200 spik 1:7 500", "more than one budget"),
        ("200 reduced 500", "more than one budget"),
        ("spik 1:7 soon", "understand “soon”"),
        ("A minst 2 A högst 4", "there twice"),
        ("1,7 / 5 / 2 / 3 / 4 / 6 / 9 10", "“10” a horse or the budget"),
        ("1,7 / 5 / 2 / 3 / 4 / 6 / 9 3A", "understand “3a”"),
        ("A 4-2", "ends before it begins"),
        ("points 20", "understand “points 20”"),
        ("1:7", "understand “1:7”"),
    ],
)
def test_words_that_could_be_misread_are_refused(words, cause):
    with pytest.raises(UserError, match=cause):
        changed_by(DRAFT, words)


def test_one_commands_reserves_add_up_and_replace_the_legs_earlier_ones():
    assert changed_by(changed_by(DRAFT, "reserv 1:9"), "reserv 1:5 reserv 1:4").choices.reserves == ((1, 5), (1, 4))


def test_one_commands_locks_add_up_and_replace_the_legs_earlier_ones():
    assert changed_by(DRAFT, "spik 1:7 utan 2:1 spik 1:8").choices.locked == ((1, 7), (1, 8), (4, 4))


@pytest.mark.parametrize(
    ("words", "conditions"),
    [
        ("key 2 1:7 3:1 utgång högst 1 2:4", [KeyHorses(((1, 7), (3, 1)), 2), KeyHorses(((2, 4),), 0, 1)]),
        ("minst 2 A högst 1 C", [RankCount("A", 2), RankCount("C", 0, 1)]),
        ("minst 2 A högst 4 A", [RankCount("A", 2, 4)]),
        ("D 0 nyckel 0 1:7", [RankCount("D", 0, 0), KeyHorses(((1, 7),), 0, 0)]),
        ("A 2 B 1", [RankCount("A", 2), RankCount("B", 1)]),
        ("A-hästar: exakt 3, D at most 1", [RankCount("A", 3, 3), RankCount("D", 0, 1)]),
        ("poäng 12-25 streck 120%-200%", [RowSum("points", 12, 25), RowSum("shares", 120, 200)]),
        ("dividend 5 000 - 200 000 kr", [LeastDividend(5000_00), MostDividend(200_000_00)]),
        ("lägsta utdelning 5000 utdelning högst 9000", [LeastDividend(5000_00), MostDividend(9000_00)]),
        ("A 2 key 1:7 dividend 10-20 free key fri utdelning", [RankCount("A", 2)]),
    ],
)
def test_conditions_are_read_in_either_language(words, conditions):
    assert list(changed_by(DRAFT, words).choices.conditions) == conditions


@pytest.mark.parametrize(("words", "picker"), [("Bäst chans", "likeliest"), ("300 reduced system", "rows")])
def test_a_button_s_own_words_are_understood(words, picker):
    assert changed_by(DRAFT, words).picker == picker


def test_a_frame_replaces_the_earlier_one_and_brings_its_ranks_and_reserves():
    after = changed_by(DRAFT, "500 1A,7B (3,2) / 5 / 2 / alla / 1 / 1 / 1 x2 under 5000 points 1:7=3 reserver 2:9")

    choices = after.choices
    assert (after.budget, choices.locks_in(1), choices.locks_in(4)) == (500_00, [1, 7], [])
    assert (choices.ranks, choices.reserves) == ((((1, 1), "A"), ((1, 7), "B")), ((1, 3), (1, 2), (2, 9)))
    assert (choices.multiplier, choices.points) == (Multiplier(2, 5000_00), (((1, 7), 3),))
