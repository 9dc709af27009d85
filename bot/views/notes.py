"""What a strategy says beside its tips."""

from collections import Counter
from collections.abc import Iterable

from betting.notes import Consulted, English, ModelChance, Note, NoTreble, SlipWorth, Votes
from betting.sports.oracles import Gate
from betting.wagers import FixedOddsWager, Wager


def note_lines(notes: Iterable[Note], wager: Wager) -> list[str]:
    return [line for note in notes for line in _worded(note, wager).splitlines()]


def _worded(note: Note, wager: Wager) -> str:
    match note:
        case ModelChance():
            return f"{note.model} says {note.chance:.1%}"
        case Votes():
            assert isinstance(wager, FixedOddsWager)
            names = {"home": wager.legs[0].home, "draw": "draw", "away": wager.legs[0].away}
            count = ", ".join(f"{names[vote]} {votes}" for vote, votes in Counter(note.votes).most_common())
            return f"The lone oracle's call (all five: {count})" if note.alone else f"Votes: {count}"
        case Consulted():
            gate = Gate(note.losses, note.calls)
            if note.alone:
                return f"One oracle is consulted, since the five had {gate}."
            if note.switched:
                return f"Five oracles are consulted again, since the lone one had {gate}."
            return f"Five oracles are consulted: they have not had {gate} this season."
        case SlipWorth():
            subject = "With the day's earlier tips, the slip" if note.extended else "The slip"
            verb = "lose" if note.back < 1 else "gain"
            return f"{subject} is expected to {verb}: {100 * note.back:.1f} back per 100 at the best prices."
        case NoTreble():
            return f"No treble: {'too few matches' if note.too_few else 'no one bookmaker prices three of these'}."
        case English():
            return note.text
