"""The name under which a system's rows are saved."""

from typing import NamedTuple

from betting.errors import UserError

LONGEST_NAME = 40


class SystemName(NamedTuple):
    version: int  # from 1, among one chat's systems for one round
    given: str = ""  # by the player. Without it, a front end names the round and the version


def checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not name or name.isdecimal() or len(name) > LONGEST_NAME or not name.isprintable():
        raise UserError("A name has up to {most} characters, and is more than a number.", most=LONGEST_NAME)
    return name
