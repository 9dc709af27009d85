"""A bet as people type it: arsenal -0,5 4,7 80 kr unibet. No word is passed over, as it may change the bet."""

import re
from dataclasses import dataclass
from itertools import pairwise

from betting.bets.money import Money
from betting.errors import UserError
from betting.prices.bookmakers import known_names
from bot.core.language import Keywords
from bot.parsing import bet_figures
from bot.parsing.bet_figures import CURRENCY, MONEY_SIGN, PRICE_SIGN
from bot.parsing.keywords import sides
from services.names import among, has_every_word, plain
from services.search import When

KEYWORDS = Keywords("typed in a bet", "draw over under to win goals points handicap at next last game")
FIGURE = re.compile(rf"@?(?:[£$€]?[+-]?\d[\d.,/']*{CURRENCY}?|evens|evs)", re.IGNORECASE)
HANDICAP = re.compile(r"0|[+-]\d\d?([.,]\d+)?")
SELECTIONS = {"draw": "draw", "x": "draw", "over": "over", "under": "under"}
NO_BET_ON_DRAW = "dnb"
WINS = "win", "wins", "ml", "moneyline"
PICK_WORDS = {*SELECTIONS, NO_BET_ON_DRAW, *WINS}
NUMBERED_BOOKMAKERS = {"365": "bet365", "888": "888sport"}
AT = "@"
LONGEST_LINE = 500
# Other ways to write the same, in the order in which they are replaced.
SPELLINGS = (
    (r"[−–]", "-"),
    (r",(?=\s|$)|[()]", " "),
    (r"\bdraw no bet\b", NO_BET_ON_DRAW),  # not shown
    (r"\bto win\b", "win"),  # not shown
    (r"(?<!\S)(?:over|o) ?(?=\d)", "over "),
    (r"(?<!\S)(?:under|u(?!(?:1[5-9]|2[0-3])\s))(?=\d)", "under "),  # U21 is a team
    (r"\b((?:over|under) [\d.,]+) (?:goals?|points|runs)\b", r"\1"),
    (r"(?<!\S)(?:ah|asian handicap|handicap|hcp|spread|puck ?line|run ?line) ?(?=[+-]\d|0\s)", ""),  # not shown
    (rf"(?<=\d) ?({CURRENCY})\.?(?!\S)", r"\1"),
    (r"(?<!\S)(?:at|odds)(?!\S)|@", f" {AT} "),
    (r"@[\s@]*(?=[+-]?\d[\d.,/]*(?!\S)|ev(?:en)?s\b)", PRICE_SIGN),
)
WHEN = {"next": When.NEXT, "last": When.LAST}


@dataclass(frozen=True, slots=True)
class TypedBet:
    teams: list[str]  # one name or two, of which the first is backed
    selection: str | None  # none for that team
    line: float | None  # a handicap is that team's
    when: When
    game: int | None  # of a doubleheader
    odds: float
    stake: Money
    bookmaker: str
    ends_in_win: bool  # which says nothing of who is backed, if two teams are named


def bet(text: str) -> TypedBet:
    words, game = _without_game(_words(text))
    named, numbers, rest = _parts(words)
    when = WHEN[named.pop(0).lower()] if len(named) > 1 and named[0].lower() in WHEN else When.CURRENT
    bookmaker = _bookmaker(numbers, rest, fewest=2)
    if named and named[-1].lower() not in PICK_WORDS and _ends_a_name(numbers):
        named.append(numbers.pop(0))
    selection, line = _pick(named, numbers)
    ends_in_win = selection is None and len(named) > 1 and named[-1].lower() in WINS
    if selection is None:
        named = [word for word in named if word.lower() not in WINS]
    if not named or len(numbers) < 2:
        raise UserError("Give the team, the odds and the stake, like /bet arsenal 2.10 80.")
    teams = sides(" ".join(named))
    return TypedBet(teams, selection, line, when, game, *bet_figures.odds_and_stake(numbers), bookmaker, ends_in_win)


def figures(text: str, stake_was_asked: bool = False) -> tuple[float | None, Money | None, str | None]:
    """Read the odds, the stake and the bookmaker of a bet whose pick is known. Each is None if it is left out."""
    words = _words(text)
    count = next((place for place, word in enumerate(words) if not FIGURE.fullmatch(word)), len(words))
    numbers = words[:count]
    bookmaker = _bookmaker(numbers, words[count:], fewest=1) if numbers else ""
    return *bet_figures.odds_or_stake(numbers, stake_was_asked), bookmaker or None


def bookmaker_named(text: str) -> str:
    """By our name for it if we know it, and else as it was typed."""
    fitting = _bookmakers_like(text)
    return fitting.pop() if len(fitting) == 1 else text[:30]


def is_line(line: float | None) -> bool:
    return line is not None and abs(line) <= LONGEST_LINE and line % 0.25 == 0


def _words(text: str) -> list[str]:
    text = KEYWORDS.in_english(" ".join(text[:200].split()))
    for pattern, plainer in SPELLINGS:
        text = " ".join(re.sub(pattern, plainer, text, flags=re.IGNORECASE).split())
    return text.split()


def _without_game(words: list[str]) -> tuple[list[str], int | None]:
    """Take out "game 1" or "game 2", and return the other words and that number."""
    for place, (word, figure) in enumerate(pairwise(words)):
        if word.lower() == "game" and figure in ("1", "2"):
            return words[:place] + words[place + 2 :], int(figure)
    return words, None


def _parts(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """What stands before the last run of two or more figures, that run, and what follows it."""
    kinds = "".join("9" if FIGURE.fullmatch(word) else "a" for word in words)
    runs = [run.span() for run in re.finditer("99+", kinds)]
    start, end = runs[-1] if runs else (len(words), len(words))
    return words[:start], words[start:end], words[end:]


def _ends_a_name(numbers: list[str]) -> bool:
    """Whether the first does, as in Schalke 04."""
    if len(numbers) < 3 or not re.fullmatch(r"\d\d+", numbers[0]):
        return False
    if not bet_figures.are_odds_and_stake(numbers[1:]):
        return bool(HANDICAP.fullmatch(numbers[1]))
    if bet_figures.are_odds_and_stake(numbers):  # hannover 96 2 100
        first, second, *rest = numbers
        raise bet_figures.two_ways(numbers, f"{first} {second}{''.join(rest)}", f"{second}.00 {''.join(rest)}")
    return True


def _pick(named: list[str], numbers: list[str]) -> tuple[str | None, float | None]:
    """The selection and the line, which it takes out of the lists."""
    selection = None
    if named and named[-1].lower() in SELECTIONS:
        selection = SELECTIONS[named.pop().lower()]
    elif len(named) > 1 and named[0].lower() in SELECTIONS:
        selection = SELECTIONS[named.pop(0).lower()]
    if selection == "draw":
        return selection, None
    if selection:
        if len(numbers) < 3:
            raise UserError("Give the line, the odds and the stake, like /bet arsenal over 2.5 1.90 80.")
        return selection, abs(_line(numbers.pop(0)))
    if len(named) > 1 and named[-1].lower() == NO_BET_ON_DRAW:
        named.pop()
        return None, 0.0
    has_line = len(numbers) > 2 and HANDICAP.fullmatch(numbers[0])
    return None, _line(numbers.pop(0)) if has_line else None


def _line(text: str) -> float:
    written = text.replace(",", ".")
    line = float(written) if re.fullmatch(r"[+-]?\d{1,3}(\.\d\d?)?", written) else None
    if line is None or not is_line(line):
        raise UserError("“{text}” is no line. Write one like 2.5, -1 or +0.25.", text=text[:20])
    return line


def _bookmaker(numbers: list[str], rest: list[str], fewest: int) -> str:
    """From the words after the figures, or else from the last figure, if `fewest` are left without it."""
    if not rest:
        return _numbered_bookmaker(numbers) if len(numbers) > fewest else ""
    words = [word for word in rest if word != AT]
    name = " ".join(words)
    if any(word.lower() in PICK_WORDS or HANDICAP.fullmatch(word) for word in words):
        raise UserError("“{text}” goes before the odds, like /bet arsenal draw 3.60 50.", text=name[:30])
    if rest[0] != AT and not _bookmakers_like(name):
        raise UserError(
            "I know no bookmaker “{text}”. If it is one, write “at {text}”. What you bet on goes before the odds.",
            text=name[:30],
        )
    return bookmaker_named(name)


def _numbered_bookmaker(numbers: list[str]) -> str:
    """It takes the number out of the list."""
    name = NUMBERED_BOOKMAKERS.get(numbers[-1].removeprefix(PRICE_SIGN))
    if name is None:
        return ""
    before, last = numbers[-2:]
    if bet_figures.is_stake([before, last]):  # 100 365
        raise bet_figures.two_ways([before, last], before + last, f"{before} {name}")
    if not (before.isdecimal() or MONEY_SIGN.search(before) or last.startswith(PRICE_SIGN)):
        return ""  # a stake, as in 2.10 365
    numbers.pop()
    return bookmaker_named(name)


def _bookmakers_like(text: str) -> set[str]:
    joined = plain(text).replace(" ", "")
    if same := {name for name in known_names() if plain(name).replace(" ", "") == joined}:
        return same
    return {name for name in among(text, known_names()) if len(joined) > 2 and has_every_word(name, text)}
