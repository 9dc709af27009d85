import pytest

from betting.tips.notes import Consulted, ModelChance, NoTreble, SlipWorth, Votes
from bot.views.notes import note_lines
from tests.kit.builders import wager

DIVIDED = "away", "home", "home", "home", "away"


@pytest.mark.parametrize(
    ("note", "words"),
    [
        (ModelChance("form", 0.5), "form says 50.0%"),
        (Votes(DIVIDED, alone=False), "Votes: Ashwick 3, Dunmere 2"),
        (Votes(DIVIDED, alone=True), "The lone oracle's call (all five: Ashwick 3, Dunmere 2)"),
        (Consulted(False, False, 2, 2), "Five oracles are consulted: they have not had 2 losses in a row this season."),
        (Consulted(True, True, 2, 2), "One oracle is consulted, since the five had 2 losses in a row."),
        (Consulted(False, True, 2, 2), "Five oracles are consulted again, since the lone one had 2 losses in a row."),
        (SlipWorth(0.9268, extended=False), "The slip is expected to lose: 92.7 back per 100 at the best prices."),
        (
            SlipWorth(1.02, extended=True),
            "The slip is expected to gain: 102.0 back per 100 at the best prices. "
            "That counts the day's earlier tips too.",
        ),
        (NoTreble(too_few=True), "No treble: too few matches."),
        (NoTreble(too_few=False), "No treble: no one bookmaker prices three of these."),
    ],
)
def test_a_note_is_put_into_words(note, words):
    assert note_lines([note], wager()) == words.splitlines()
