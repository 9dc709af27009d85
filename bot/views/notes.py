"""What a strategy says beside its tips."""

from collections import Counter
from collections.abc import Iterable

from betting.bets.wagers import FixedOddsWager, Wager
from betting.tips.notes import Consulted, ModelChance, Note, NoTreble, SlipWorth, Votes
from services.wording.language import _
from services.wording.numbers import decimal, percent


def note_lines(notes: Iterable[Note], wager: Wager) -> list[str]:
    return [_worded(note, wager) for note in notes]


def consulted_line(note: Consulted) -> str:
    if note.losses == note.calls:
        losses = _("{losses} losses in a row", losses=note.losses)
    else:
        losses = _("{losses} losses in {calls}", losses=note.losses, calls=note.calls)
    if note.alone:
        return _("One oracle is consulted, since the five had {losses}.", losses=losses)
    if note.switched:
        return _("Five oracles are consulted again, since the lone one had {losses}.", losses=losses)
    return _("Five oracles are consulted: they have not had {losses} this season.", losses=losses)


def _worded(note: Note, wager: Wager) -> str:
    match note:
        case ModelChance():
            return _("{model} says {chance}", model=note.model, chance=percent(note.chance))
        case Votes():
            assert isinstance(wager, FixedOddsWager)
            return _votes(note, wager)
        case Consulted():
            return consulted_line(note)
        case SlipWorth():
            return _slip_worth(note)
        case NoTreble(too_few=True):
            return _("No treble: too few matches.")
        case NoTreble():
            return _("No treble: no one bookmaker prices three of these.")


def _votes(note: Votes, single: FixedOddsWager) -> str:
    names = {"home": single.legs[0].home, "draw": _("draw"), "away": single.legs[0].away}
    votes = ", ".join(f"{names[vote]} {count}" for vote, count in Counter(note.votes).most_common())
    if note.alone:
        return _("The lone oracle's call (all five: {votes})", votes=votes)
    return _("Votes: {votes}", votes=votes)


def _slip_worth(note: SlipWorth) -> str:
    back = decimal(100 * note.back)
    if note.back < 1:
        worth = _("The slip is expected to lose: {back} back per 100 at the best prices.", back=back)
    else:
        worth = _("The slip is expected to gain: {back} back per 100 at the best prices.", back=back)
    return " ".join([worth, _("That counts the day's earlier tips too.")]) if note.extended else worth
