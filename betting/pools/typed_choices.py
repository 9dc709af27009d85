"""A player's choices as they are typed: `500 1,7 / 5 / … A 2-4 key 1 2:4 5:9 dividend 5000`."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from betting.bets.money import parse
from betting.errors import UserError
from betting.pools.choices import (
    LEAST_CHANCE,
    NO_CHOICES,
    Choices,
    Condition,
    Draft,
    Horse,
    KeyHorses,
    LeastDividend,
    MostDividend,
    Multiplier,
    RankCount,
    RowSum,
    horses_in,
)
from betting.pools.frames import FrameLeg, frame_in
from betting.pools.pickers import PICKERS, REDUCING

RANKS = {rank.lower(): rank for rank in LEAST_CHANCE}
LARGEST_FIELD = 15
UNIT = r" ?(?:kronor|kr|sek|:-)\.?"
AMOUNT = rf"(?:\d{{1,3}}(?:[ ,.]\d{{3}})+(?!\d)|\d+)(?:[.,]\d\d?(?!\d))?(?:{UNIT})?"
HORSE = rf"\d\d?: ?\d\d?(?:, ?\d\d?(?![\d:]|{UNIT}))*"
HORSES = rf"{HORSE}(?:,? ?{HORSE})*"
POINTS = r"\d\d?:\d\d?=\d\d?"


def _range(figure: str) -> str:
    """Return the pattern of 2-4, 2+, "at least 2", "at most 4" and "exactly 2"."""
    return rf"(?:{figure} ?- ?{figure}|{figure}\+|least {figure}(?: most {figure})?|(?:most|exactly) {figure})"


COUNT, SUM = _range(r"\d"), _range(r"\d{1,3}(?: ?%)?")
# A clause's groups are what it is about, and then its values. The first that fits is taken.
CLAUSES = [
    re.compile(rf"(?:{pattern})(?:,? |,?$)")
    for pattern in (
        rf"(clear|reduced|{'|'.join(PICKERS)})",
        r"(free) ([a-d]|key|points|shares|dividend|reserves)",
        rf"(lock|exclude|free|reserves|[a-d]) ({HORSES})",
        rf"([a-d]):? ({COUNT}|\d)",
        rf"(key):? (?:({COUNT}|\d) )?({HORSES})",
        rf"(points) ({POINTS}(?:,? {POINTS})*)",
        rf"(points|shares):? ({SUM})",
        rf"(dividend):? ({_range(AMOUNT)}|{AMOUNT})",
        rf"(x) ?(\d{{1,3}})(?: under ({AMOUNT}))?",
        rf"()({AMOUNT})",
    )
]


def changed_by(draft: Draft, text: str, legs: int, in_english: Callable[[str], str] = str) -> Draft:
    """Return the draft as a typed text changes it.

    What the text does not name stays as it was. `in_english` translates the words that stand beside a frame.
    """
    frame, words = frame_in(text, legs)
    clauses = list(_clauses(in_english(" ".join(words.lower().split())), has_frame=bool(frame)))
    _check_ranges(clauses)
    budgets = {parse(values[0]) for subject, values in clauses if not subject}
    if len(budgets) > 1:
        raise UserError("That is more than one budget. Write one, like 500 lock 1:7.")
    choices = NO_CHOICES if any(subject == "clear" for subject, _ in clauses) else draft.choices
    for leg, typed in enumerate(frame or (), 1):
        choices = _with_leg(choices, leg, typed)
    # Locks and reserves take the place of those legs' earlier ones. One command's add up.
    for horse in (horse for subject, values in clauses if subject == "lock" for horse in _horses(values[0])):
        choices = choices.hold(horse.leg, ())
    for horse in (horse for subject, values in clauses if subject == "reserves" for horse in _horses(values[0])):
        choices = choices.with_reserves(horse.leg, ())
    for subject, values in clauses:
        if subject in (*PICKERS, "reduced"):
            draft = replace(draft, picker=REDUCING if subject == "reduced" else subject)
        elif subject not in ("", "clear"):
            choices = _with_clause(choices, subject, values)
    return replace(draft, choices=choices, budget=next(iter(budgets), draft.budget))


def _check_ranges(clauses: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Refuse two ranges for one condition, as the second would replace the first."""
    ranged = [
        subject for subject, values in clauses if subject in (*RANKS, "points", "shares") and ":" not in values[0]
    ]
    if len(set(ranged)) < len(ranged):
        raise UserError("One condition is there twice. Write both its ends at once, like A 2-4.")


def _clauses(text: str, *, has_frame: bool) -> Iterator[tuple[str, Sequence[str]]]:
    text = re.sub(r"\bat (least|most)\b", r"\1", text.replace("–", "-").replace("×", "x"))
    text = re.sub(r"\b([a-d]|key)[ -]?horses\b", r"\1", text)
    text = re.sub(r"\bleast (\d) ([a-d]),? (?:and )?most (\d) \2\b", r"\2 \1-\3", text)
    text, follows_horse = re.sub(r"\b(least|most) dividend:?", r"dividend \1", text), False
    while text:
        text = re.sub(rf"^({COUNT}) ([a-d])\b,?", r"\2 \1,", text)  # as in "at least 2 A"
        text = re.sub(rf"^({COUNT}) key\b", r"key \1", text)
        if not (found := next(filter(None, (clause.match(text) for clause in CLAUSES)), None)):
            raise UserError("I do not understand “{text}”. Write it like 500 lock 1:7 A 2-4.", text=text[:40])
        subject, *values = found.groups("")
        if (
            (follows_horse or has_frame)
            and re.fullmatch(r"\d\d?(,\d\d?)?,? ?", found[0])
            and parse(values[0]) < (LARGEST_FIELD + 1) * 100
        ):
            raise UserError("Is “{text}” a horse or the budget? Write 1:7,8 or 8 kr.", text=values[0])
        yield subject, values
        text, follows_horse = text[found.end() :], bool(re.search(r"\d: ?\d", found[0]))


def _with_leg(choices: Choices, leg: int, typed: FrameLeg) -> Choices:
    choices = choices.free(*(horse for horse in choices.excluded if horse.leg == leg and typed.numbers))
    choices = choices.hold(leg, typed.numbers).with_reserves(leg, typed.reserves)
    for number, rank in typed.ranks.items():
        choices = choices.rank(Horse(leg, number), rank)
    return choices


def _with_clause(choices: Choices, subject: str, values: Sequence[str]) -> Choices:
    said = values[0]
    if subject == "x":
        return replace(
            choices, multiplier=Multiplier(int(said), parse(values[1]) if values[1] and said != "1" else None)
        )
    if subject == "key":
        return choices.require(KeyHorses(tuple(sorted(set(_horses(values[1])))), *_ends(said or "1", int)))
    if subject == "free" and ":" not in said:
        kept = tuple(each for each in choices.conditions if _name_of(each) != said)
        return replace(choices, reserves=()) if said == "reserves" else replace(choices, conditions=kept)
    if subject == "dividend":
        least, most = _ends(said, parse)
        choices = choices.require(LeastDividend(least)) if least else choices
        return choices.require(MostDividend(most)) if most else choices
    if "=" in said:
        for leg, number, points in re.findall(r"(\d+):(\d+)=(\d+)", said):
            choices = choices.with_points(Horse(int(leg), int(number)), int(points))
        return choices
    if ":" in said:
        return _with_horses(choices, subject, _horses(said))
    if subject in RANKS:
        return choices.require(RankCount(RANKS[subject], *_ends(said, int)))
    return choices.require(RowSum("points" if subject == "points" else "shares", *_ends(said.replace("%", ""), int)))


def _with_horses(choices: Choices, subject: str, horses: Sequence[Horse]) -> Choices:
    for horse in horses:
        if subject in RANKS:
            choices = choices.rank(horse, RANKS[subject])
        elif subject == "reserves":
            choices = choices.with_reserves(
                horse.leg, (each.number for each in (*choices.reserves, horse) if each.leg == horse.leg)
            )
        else:
            choices = {"lock": choices.lock, "exclude": choices.exclude, "free": choices.free}[subject](horse)
    return choices


def _ends(text: str, figure: Callable[[str], int]) -> tuple[int, int | None]:
    """Return the least and the most of a range. A figure alone is the least, but 0 alone means none."""
    word = text.split()[0]
    figures = re.sub(r"^[a-z]+ |\+$", "", text)
    first, *second = (figure(each.strip()) for each in re.split(r"(?<!:)-| most ", figures))
    if word in ("most", "exactly") or text == "0":
        return first if word == "exactly" else 0, first
    if second and second[0] < first:
        raise UserError("“{text}” ends before it begins. Write the smaller figure first, like 2-4.", text=text[:40])
    return first, next(iter(second), None)


def _name_of(condition: Condition) -> str:
    if isinstance(condition, RankCount):
        return condition.rank.lower()
    if isinstance(condition, RowSum):
        return condition.of
    return "key" if isinstance(condition, KeyHorses) else "dividend"


def _horses(text: str) -> list[Horse]:
    return [horse for one_leg in re.findall(HORSE, text) for horse in horses_in(one_leg)]
