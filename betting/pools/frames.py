"""Reading a frame as players write it: `1,7,10 / 5 / …` or a leg on each line, with any ranks and reserves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import cast

from betting.errors import UserError
from betting.pools.choices import Rank

LONGEST = 4000  # characters
HIGHEST_NUMBER = 20
LABEL = re.compile(r"(?:(?:avd(?:elning)?\.?|leg|lopp|(?:v|gs)\d\d ?[-–:]) ?(\d)\b[:.)]?|(\d)[:.)](?!\d))\s*")
RESERVES = re.compile(r"(?:\(\s*(?=\d)|\(?\b(?:res|reservs?|reserves?|reserver)\b[.:]?)([\d\s,–-]+)\)?\s*$")
NUMBERS = re.compile(r"\d+(?:-\d+)*")
WHOLE_FIELD = "all", "alla"


@dataclass(slots=True)
class FrameLeg:
    numbers: list[int] = field(default_factory=list)  # none for the whole field
    ranks: dict[int, Rank] = field(default_factory=dict)
    reserves: list[int] = field(default_factory=list)
    label: int | None = None  # the leg's number, if that is written
    dashed: list[list[int]] = field(default_factory=list)  # each run of numbers with dashes between them


def frame_in(text: str, legs: int) -> tuple[list[FrameLeg] | None, str]:
    """Return the frame that stands in a text, if any does, and the other words. Raise a UserError for a faulty one."""
    if len(text) > LONGEST:
        raise UserError("A frame can have {most} characters at most.", most=LONGEST)
    parts = [part.strip() for part in re.split(r"[/|\n]", text.lower().replace("–", "-")) if part.strip()]
    is_ranked = sum(bool(re.match(r"[a-d] \d", LABEL.sub("", part, count=1))) for part in parts) >= legs - 1
    read = [_leg(part, is_ranked) if len(parts) > 2 else None for part in parts]
    places = [place for place, leg in enumerate(read) if leg]
    if len(places) < 2 and not re.search(r"\d *[/|] *\d", text):
        return None, text
    first, last = (places[0], places[-1]) if places else (1, 0)
    if unread := next((parts[place] for place in range(first, last) if not read[place]), None):
        raise UserError("I cannot read “{text}” as a leg. Write its numbers, like 1,7,10.", text=unread[:40])
    frame, before, after = [leg for leg in read if leg], parts[:first], parts[last + 1 :]
    # The first and the last leg may share their parts with other words, such as a budget.
    if before and len(frame) < legs and (cut := _cut(before[-1].split(), is_ranked, leg_is_last=True)):
        frame, before[-1] = [cut[0], *frame], cut[1]
    if after and len(frame) < legs and (cut := _cut(after[0].split(), is_ranked, leg_is_last=False)):
        frame, after[0] = [*frame, cut[0]], cut[1]
    _check(frame, legs)
    return frame, " ".join([*before, *after]).strip()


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
    if all(len(run) == 2 and run[0] < run[1] for run in dashed):
        for low, high in (run for run in dashed if run[1] - run[0] > 1):
            raise UserError(
                "Does {low}-{high} mean two horses or all between? Write each, with commas.", low=low, high=high
            )


def _cut(words: Sequence[str], is_ranked: bool, *, leg_is_last: bool) -> tuple[FrameLeg, str] | None:
    """Return the longest leg that the words end or begin with, and the other words."""
    for length in reversed(range(1, min(len(words), 3 * HIGHEST_NUMBER))):
        ours, others = (words[-length:], words[:-length]) if leg_is_last else (words[:length], words[length:])
        if leg := _leg(" ".join(ours), is_ranked):
            return leg, " ".join(others)
    return None


def _leg(text: str, is_ranked: bool) -> FrameLeg | None:
    """Read a text as one leg of a frame, or return None if it is not one.

    `is_ranked` says that the legs are written like `A 1 7 B 10`. Otherwise `A 2` is a condition.
    """
    leg = FrameLeg()
    if label := LABEL.match(text):
        leg.label, text = int(label[1] or label[2]), text[label.end() :]
    if reserves := RESERVES.search(text):
        leg.reserves, text = [int(each) for each in re.findall(r"\d+", reserves[1])], text[: reserves.start()]
    if text.strip(" ·") in WHOLE_FIELD:
        return leg
    rank = ""
    for word, following in pairwise([*re.sub(r"[,;·]", " ", re.sub(r"(?<=\b[a-d]):", ": ", text)).split(), ""]):
        if marked := re.fullmatch(r"([a-d])(\d\d?)|(\d\d?)([a-d])", word):
            rank = marked[1] or ""
            leg.numbers.append(number := int(marked[2] or marked[3]))
            leg.ranks[number] = cast(Rank, (marked[1] or marked[4]).upper())
        elif re.fullmatch("[a-d]:?" if is_ranked else "[a-d]:", word) and following.isdecimal() and word[0] > rank:
            rank = word[0]
        elif NUMBERS.fullmatch(word):
            numbers = [int(each) for each in word.split("-")]
            leg.numbers += numbers
            leg.ranks |= dict.fromkeys(numbers if rank else (), cast(Rank, rank.upper()))
            leg.dashed += [numbers] if len(numbers) > 1 else []
        elif not (label and leg.numbers and len(word) > 1 and not re.search(r"\d", word) and _is_name(text)):
            return None
    is_sound = leg.numbers and all(0 < number <= HIGHEST_NUMBER for number in leg.numbers + leg.reserves)
    return leg if is_sound else None


def _is_name(text: str) -> bool:
    """Say whether all words follow a number directly and end its entry, as in `4 Example Star, 7 Other`."""
    return not re.search(r"[^\W\d]\)? \d", text)
