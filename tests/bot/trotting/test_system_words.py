import pytest

from betting.errors import UserError
from betting.pools.choices import NO_CHOICES, Draft, Horse, KeyHorses, LeastDividend
from bot.trotting.system_words import changed_by

DRAFT = Draft(200_00, "value", NO_CHOICES.lock(Horse(1, 2), Horse(4, 4)))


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
    with pytest.raises(UserError, match="“8” names no horse"):
        changed_by(DRAFT, "spik 1:7 8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("200 spik 1:7 500", "more than one budget"),
        ("200 reduced 500", "more than one budget"),
        ("spik 1:7 soon", "names no horse"),
        ("key 1 1:7 2:4 key 2 3:1 4:2", "one set of key horses"),
    ],
)
def test_words_that_could_be_misread_are_refused(words, cause):
    with pytest.raises(UserError, match=cause):
        changed_by(DRAFT, words)


def test_one_commands_locks_add_up_and_replace_the_legs_earlier_ones():
    assert changed_by(DRAFT, "spik 1:7 utan 2:1 spik 1:8").choices.locked == ((1, 7), (1, 8), (4, 4))


def test_one_commands_key_horses_add_up():
    assert changed_by(DRAFT, "key 2 1:7 key 2:4").choices.conditions == (KeyHorses((Horse(1, 7), Horse(2, 4)), 2),)
