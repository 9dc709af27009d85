"""A system as the files that ATG takes in (filinlämning), by its schema 1.8.6. No upload has been tried."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from betting.bets.wagers import Coupon, PoolSystem
from betting.errors import UserError
from betting.pools.games import SWEDEN, rules_of

UPLOAD_AT = "https://www.atg.se/spel/reducerat"
MARKS = 15  # in a leg
WITH_TRACK = "V85", "V86"  # the schema demands a track's code of these, and forbids it to the others


class BettingFile(NamedTuple):
    name: str  # it ends in the content's checksum, and ATG warns if that is changed
    content: bytes
    coupons: int
    rows: int  # that are paid for, so with their multipliers


def betting_files(system: PoolSystem, now: datetime) -> list[BettingFile]:
    return [betting_file(system, part, now) for part in range(1, file_count(system) + 1)]


def file_count(system: PoolSystem) -> int:
    """Return how many files the system needs, as one holds only so many coupons."""
    return ceil(len(system.coupons) / _coupons_in_file(system))


def _coupons_in_file(system: PoolSystem) -> int:
    """Return how many of the system's coupons fit in one file.

    A coupon is thought to count towards ATG's limit as many times as its multiplier.
    """
    return rules_of(system.game, system.day).coupons_in_file // max(coupon.multiplier for coupon in system.coupons)


def betting_file(system: PoolSystem, part: int, now: datetime) -> BettingFile:
    """Return one of the system's files. The parts count from 1."""
    for leg, race in enumerate(system.legs, 1):
        if max(race.picks) > MARKS:
            raise UserError(
                "ATG's file has no place for number {n} in leg {leg}. Exclude it.", n=max(race.picks), leg=leg
            )
    most, parts = _coupons_in_file(system), file_count(system)
    coupons = system.coupons[(part - 1) * most : part * most]
    content, place = _content(system, coupons, now), f"_{part}of{parts}" if parts > 1 else ""
    name = f"{system.game}_{system.day}{place}_{checksum(content):04X}.xml"
    return BettingFile(name, content, len(coupons), sum(coupon.rows * coupon.multiplier for coupon in coupons))


def checksum(content: bytes) -> int:
    """Return the content's CRC-16/ARC, which the standard library lacks."""
    remainders, crc = [_remainder(byte) for byte in range(256)], 0
    for byte in content:
        crc = remainders[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return crc


def _remainder(value: int) -> int:
    for _ in range(8):
        value, odd = divmod(value, 2)
        if odd:
            value ^= 0xA001
    return value


def _content(system: PoolSystem, coupons: Sequence[Coupon], now: datetime) -> bytes:
    local = now.astimezone(SWEDEN)
    made = {"createddate": f"{local:%Y-%m-%d}", "createdtime": f"{local:%H:%M:%S}"}
    issuer = Element("issuer", made, company="Tipster", product="Tipster", schemaversion="ATG File Betting XSD ver 1.8")
    # The round's own code, which for a round on two tracks is neither's.
    track = {"trackcode": system.key.split("_")[2]} if system.game in WITH_TRACK else {}
    listed, leg = SubElement(issuer, "betcoupons"), cache(_leg)
    for number, coupon in enumerate(coupons, 1):
        head = {"couponid": str(number), "date": str(system.day), **track, "betmultiplier": str(coupon.multiplier)}
        legs = map(leg, range(1, len(coupon.picks) + 1), coupon.picks, coupon.reserves)
        SubElement(listed, f"{system.game.lower()}Coupon", head).extend(list(legs))
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(issuer, encoding="unicode").encode()


def _leg(leg: int, picks: tuple[int, ...], reserves: tuple[int, ...]) -> Element:
    marks = "".join("1" if number in picks else "0" for number in range(1, MARKS + 1))
    named = zip(("r1", "r2"), (str(number) for number in reserves if number <= MARKS), strict=False)
    return Element("leg", {"legno": str(leg), "marks": marks, **dict(named)})
