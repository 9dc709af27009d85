"""Reading a frame as players write it: `1,7,10 / 5 / …` or a leg on each line, with any ranks and reserves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, cast

from betting.errors import UserError
from betting.pools.choices import Rank

LONGEST = 4000  # characters
HIGHEST_NUMBER = 20
LABEL = re.compile(r"(?:(?:avd(?:elning)?\.?|leg|lopp|(?:v|gs)\d\d ?[-–:]) ?(\d)\b[:.)]?|(\d)[:.)](?!\d))\s*")
RESERVES = re.compile(r"(?:\(\s*(?=\d)|\(?\b(?:r|res|reservs?|reserves?|reserver)\b[.:]?)([\d\s,–-]+)\)?\s*$")
NUMBERS = re.compile(r"\d+(?:-\d+)*")
SPACED = re.compile(r"\d[a-d]? [a-d]?\d")  # two numbers with only a space between them
WHOLE_FIELD = "all", "alla"


@dataclass(slots=True)
class FrameLeg:
    numbers: list[int] = field(default_factory=list)  # none for the whole field
    ranks: dict[int, Rank] = field(default_factory=dict)
    reserves: list[int] = field(default_factory=list)
    label: int | None = None  # the leg's number, if that is written
    dashed: list[list[int]] = field(default_factory=list)  # each run of numbers with dashes between them


class _Style(NamedTuple):
    """The way that legs are written tells the first and the last from the words beside them."""

    is_ranked: bool  # like `A 1 7 B 10`. Otherwise `A 2` is a condition
    has_commas: bool  # and no spaces in their place, so that `9 1 000 kr` is one horse and a budget


def frame_in(text: str, legs: int) -> tuple[list[FrameLeg] | None, str]:
    """Return the frame that stands in a text, if any does, and the other words. Raise a UserError for a faulty one."""
    if len(text) > LONGEST:
        raise UserError("A frame can have {most} characters at most.", most=LONGEST)
    parts = [" ".join(part.split()) for part in re.split(r"[/|\n]", text.lower().replace("–", "-")) if part.strip()]
    parts = _with_labels(parts, legs)
    style = _style_of(parts, legs)
    read = [_leg(part, style) if len(parts) > 2 else None for part in parts]
    places = [place for place, leg in enumerate(read) if leg]
    if len(places) < 2 and not re.search(r"\d *[/|] *\d", text):
        return None, text
    first, last = (places[0], places[-1]) if places else (1, 0)
    if unread := next((parts[place] for place in range(first, last) if not read[place]), None):
        raise UserError("I cannot read “{text}” as a leg. Write its numbers, like 1,7,10.", text=unread[:40])
    frame, before, after = [leg for leg in read if leg], parts[:first], parts[last + 1 :]
    # The first and the last leg may share their parts with other words, such as a budget.
    if before and len(frame) < legs and (cut := _cut(before[-1].split(), style, leg_is_last=True)):
        frame, before[-1] = [cut[0], *frame], cut[1]
    if after and len(frame) < legs and (cut := _cut(after[0].split(), style, leg_is_last=False)):
        frame, after[0] = [*frame, cut[0]], cut[1]
    _check(frame, legs)
    return frame, " ".join([*before, *after]).strip()


def _with_labels(parts: list[str], legs: int) -> list[str]:
    """Mark the leg numbers that begin the lines of a pasted table, so that none is taken for a horse."""
    for first in range(len(parts) - legs + 1):
        lines = enumerate(parts[first : first + legs], 1)
        found = [re.fullmatch(rf"{leg}(?: ?[-:] ?| )(\w.*)", line) for leg, line in lines]
        if all(found):
            labelled = [f"{leg}: {line[1]}" for leg, line in enumerate(filter(None, found), 1)]
            return [*parts[:first], *labelled, *parts[first + legs :]]
    return parts


def _style_of(parts: Sequence[str], legs: int) -> _Style:
    bare = [RESERVES.sub("", part[label.end() :] if (label := LABEL.match(part)) else part) for part in parts]
    is_ranked = sum(bool(re.match(r"[a-d] \d", part)) for part in bare) >= legs - 1
    spaced = (part for part in bare[1:-1] if SPACED.search(part) and _leg(part, _Style(is_ranked, has_commas=False)))
    has_commas = any(re.search(r"\d[a-d]?, ?\d|\d-\d+-\d", part) for part in bare) and not any(spaced)
    return _Style(is_ranked, has_commas)


def _check(frame: Sequence[FrameLeg], legs: int) -> None:
    if len(frame) != legs:
        raise UserError(
            "This round has {legs} legs, but I read {found}. Put / between the legs, or each on a line of its own.",
            legs=legs,
            found=len(frame),
        )
    for place, leg in enumerate(frame, 1):
        if leg.label not in (None, place):
            raise UserError(
                "Leg {label} stands in place {place}. Write the legs in order.", label=leg.label, place=place
            )
        if len(set(leg.numbers + leg.reserves)) < len(leg.numbers + leg.reserves):
            raise UserError("Leg {leg} has a number twice.", leg=place)
    # Many write 1-7-10 for three horses, but a lone 1-7 may as well mean seven.
    dashed = [run for leg in frame for run in leg.dashed]
    if not all(len(run) == 2 and run[0] < run[1] for run in dashed):
        dashed = [run for leg in frame for run in leg.dashed if run != leg.numbers and not leg.ranks]  # as in 1-5,8
    for low, high in (run for run in dashed if len(run) == 2 and run[1] - run[0] > 1):
        raise UserError(
            "Does {low}-{high} mean two horses or all between? Write each, with commas.", low=low, high=high
        )


def _cut(words: Sequence[str], style: _Style, *, leg_is_last: bool) -> tuple[FrameLeg, str] | None:
    """Return the longest leg that the words end or begin with, and the other words."""
    for length in reversed(range(1, min(len(words), 3 * HIGHEST_NUMBER))):
        ours, others = (words[-length:], words[:-length]) if leg_is_last else (words[:length], words[length:])
        if leg := _leg(" ".join(ours), style):
            return leg, " ".join(others)
    return None


def _leg(text: str, style: _Style) -> FrameLeg | None:
    """Read a text as one leg of a frame, or return None if it is not one."""
    leg = FrameLeg()
    if label := LABEL.match(text):
        leg.label, text = int(label[1] or label[2]), text[label.end() :]
    if reserves := RESERVES.search(text):
        leg.reserves, text = [int(each) for each in re.findall(r"\d+", reserves[1])], text[: reserves.start()]
    if text.strip(" ·") in WHOLE_FIELD:
        return leg
    if style.has_commas and not label and SPACED.search(text):
        return None
    rank, rank_word = "", "[a-d]:?" if style.is_ranked else "[a-d]:"
    for word, following in pairwise([*re.sub(r"[,;·]", " ", re.sub(r"(?<=\b[a-d]):", ": ", text)).split(), ""]):
        if marked := re.fullmatch(r"([a-d])(\d\d?)|(\d\d?)([a-d])", word):
            rank = marked[1] or ""
            leg.numbers.append(number := int(marked[2] or marked[3]))
            leg.ranks[number] = cast(Rank, (marked[1] or marked[4]).upper())
        elif re.fullmatch(rank_word, word) and following.isdecimal() and word[0] > rank:
            rank = word[0]
        elif NUMBERS.fullmatch(word):
            numbers = [int(each) for each in word.split("-")]
            leg.numbers += numbers
            leg.ranks |= dict.fromkeys(numbers if rank else (), cast(Rank, rank.upper()))
            leg.dashed += [numbers] if len(numbers) > 1 else []
        elif not (label and leg.numbers and not re.search(r"\d|^[a-d]$", word) and _is_name(text)):
            return None
    is_sound = leg.numbers and all(0 < number <= HIGHEST_NUMBER for number in leg.numbers + leg.reserves)
    return leg if is_sound else None


def _is_name(text: str) -> bool:
    """Say whether all words follow a number directly and end its entry, as in `4 Example Star, 7 Other`."""
    return not re.search(r"[^\W\d](?:\)? |[.:=] ?)\d", text)
