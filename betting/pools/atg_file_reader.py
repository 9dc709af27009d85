"""Reading the coupons in a betting file for ATG, whichever program has written it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from xml.parsers import expat

from betting.bets.wagers import Coupon
from betting.errors import UserError
from betting.pools.atg_file import MARKS
from betting.pools.games import GAMES, rules_of

LARGEST_FILE = 8 * 2**20  # bytes, which hold the most coupons however they are indented
MOST_COUPONS = 9999  # by ATG's schema
TOP_TIER_ONLY = "v6", "v7", "v8"  # attributes of a coupon
GAME_OF = {f"{game.lower()}Coupon": game for game in GAMES}

Attributes = Mapping[str, str]


class FileRound(NamedTuple):
    game: str
    day: date
    track: int | None  # the code in the round's id, which only some games' coupons have


@dataclass(slots=True)
class _Written:
    game: str
    attributes: Attributes
    legs: list[Attributes] = field(default_factory=list)


def too_large() -> UserError:
    return UserError("A file for ATG can have {size} MB at most.", size=LARGEST_FILE // 2**20)


def read(content: bytes) -> tuple[FileRound, list[Coupon]]:
    """Return the file's round and its coupons, or raise a UserError with the cause."""
    if len(content) > LARGEST_FILE:
        raise too_large()
    written = _parse(content) if content.strip() else []
    if not written:
        raise UserError("That file has no coupon.")
    its_round, *others = dict.fromkeys(_round(each, place) for place, each in enumerate(written, 1))
    if others:
        raise UserError("That file has coupons for several rounds. Send one file for each.")
    legs = rules_of(its_round.game, its_round.day).legs
    return its_round, [_coupon(each, place, legs) for place, each in enumerate(written, 1)]


def _parse(content: bytes) -> list[_Written]:
    """Return the coupons as they are written in the XML.

    Parsing stops at the first element that is out of place, so that no tree is built of a hostile file.
    """
    written: list[_Written] = []
    path: list[str] = []

    def start(name: str, attributes: Attributes) -> None:
        path.append(name)
        match path:
            case ["issuer"] | ["issuer", "betcoupons"]:
                pass
            case [_, _, tag] if tag in GAME_OF:
                written.append(_Written(GAME_OF[tag], attributes))
                if len(written) > MOST_COUPONS:
                    raise UserError("A file for ATG has {most} coupons at most.", most=MOST_COUPONS)
            case [_, _, tag] if tag.endswith("Coupon"):
                game = tag.removesuffix("Coupon").upper()[:20]
                raise UserError("That file has a coupon for {game}, which I do not follow.", game=game)
            case [_, _, _, "leg"] if len(written[-1].legs) < MARKS:
                written[-1].legs.append(attributes)
            case _:
                line = parser.CurrentLineNumber
                raise UserError("That is no file for ATG: line {line} has <{name}>.", line=line, name=name[:40])

    def refuse_doctype(*_declared: object) -> None:
        """Refuse a file with a DOCTYPE, as without one there is no entity to expand or to fetch."""
        raise UserError("That is no file for ATG: it has a DOCTYPE.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _name: path.pop()
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(content.lstrip(), True)
    except (expat.ExpatError, LookupError, ValueError):  # the last two are for encodings
        raise UserError(
            "That file is cut short, or is not valid XML, at line {line}. Save it again from its program.",
            line=parser.CurrentLineNumber,
        ) from None
    return written


def _round(written: _Written, place: int) -> FileRound:
    stated = written.attributes.get("date", "")
    try:
        day = date.fromisoformat(stated.strip()[:10])  # a time zone may follow
    except ValueError:
        raise _bad("date", stated, place) from None
    return FileRound(written.game, day, _number(written.attributes, "trackcode", place))


def _coupon(written: _Written, place: int, count: int) -> Coupon:
    for name in TOP_TIER_ONLY:
        if written.attributes.get(name, "false").strip() not in ("false", "0"):
            raise UserError(
                "Coupon {coupon} is played for the top prize only ({name}), which I cannot score.",
                coupon=place,
                name=name.upper(),
            )
    by_number = {_number(leg, "legno", place): leg for leg in written.legs}
    if len(written.legs) != count or by_number.keys() != set(range(1, count + 1)):
        raise UserError("Coupon {coupon} does not have legs 1 to {legs}, each once.", coupon=place, legs=count)
    picks, reserves = [], []
    for leg in (by_number[number] for number in range(1, count + 1)):
        if not (marked := _marked(leg.get("marks", ""))):
            raise _bad("marks", leg.get("marks", ""), place)
        picks.append(marked)
        reserves.append(tuple(filter(None, (_number(leg, "r1", place), _number(leg, "r2", place)))))
    return Coupon(tuple(picks), tuple(reserves), _number(written.attributes, "betmultiplier", place) or 1)


def _marked(marks: str) -> tuple[int, ...]:
    return _numbers_of(marks) if re.fullmatch(f"[01]{{{MARKS}}}", marks) else ()


@lru_cache(maxsize=1024)
def _numbers_of(marks: str) -> tuple[int, ...]:
    return tuple(number for number, mark in enumerate(marks, 1) if mark == "1")


def _number(attributes: Attributes, name: str, place: int) -> int | None:
    """Return an attribute that is a whole number from 1, or None if it is left out."""
    if (text := attributes.get(name)) is None:
        return None
    if not (len(text) < 10 and text.strip().isdecimal() and int(text)):
        raise _bad(name, text, place)
    return int(text)


def _bad(name: str, text: str, place: int) -> UserError:
    return UserError(
        "Coupon {coupon} has {name}=“{text}”, which cannot be played.", coupon=place, name=name, text=text[:40]
    )
