"""Reading a betting file that another program may have written."""

import pytest
from msgspec.structs import replace

from betting.bets.wagers import Coupon
from betting.errors import UserError
from betting.pools.atg_file import betting_file
from betting.pools.atg_file_reader import LARGEST_FILE, MOST_COUPONS, read
from betting.pools.games import GAMES, rules_of
from tests.kit.rounds import SATURDAY, system_of

LEGS = "".join(f'<leg legno="{leg}" marks="010000000000001"/>' for leg in range(1, 8))
COUPON = f'<gs75Coupon couponid="1" date="2026-04-19">{LEGS}</gs75Coupon>'


def file_of(coupons=COUPON):
    return f"<issuer><betcoupons>{coupons}</betcoupons></issuer>".encode()


@pytest.mark.parametrize("game", GAMES)
def test_our_own_file_is_read_back_with_its_reserves_and_multipliers(game):
    rest = [[1]] * (rules_of(game, SATURDAY.date()).legs - 1)
    system = system_of([[2, 4, 11], *rest], [[15], *rest], reserves=(4, 7), game=game)
    system = replace(system, coupons=(system.coupons[0], replace(system.coupons[1], multiplier=5)))

    its_round, coupons = read(betting_file(system, 1, SATURDAY).content)

    assert its_round == (game, SATURDAY.date(), 40 if game in ("V85", "V86") else None)
    assert tuple(coupons) == system.coupons


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved_is_read(encoding):
    assert read(file_of().decode().encode(encoding))[1] == [Coupon(((2, 15),) * 7, ((),) * 7)]


BAD = {
    "has no coupon": b"",
    "not valid XML": b"1,7 / 5",
    "cut short": file_of()[:-30],
    "Save it again": b'<?xml version="1.0" encoding="none"?>' + file_of(),
    "has <html>": b"<html></html>",
    "has <a>": file_of(COUPON.replace("/>", ">" + "<a>" * 10_000, 1)),
    "DOCTYPE": b'<!DOCTYPE issuer [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + file_of("&b;"),
    "8 MB at most": b" " * (LARGEST_FILE + 1),
    "9999 coupons at most": file_of("<v75Coupon/>" * (MOST_COUPONS + 1)),
    "no coupon": file_of(""),
    "coupon for V4": file_of(COUPON.replace("gs75", "v4")),
    "several rounds": file_of(COUPON + COUPON.replace("04-19", "04-26")),
    r"Coupon 2 is played for the top prize only \(V7\)": file_of(COUPON + COUPON.replace("date", 'v7="true" date')),
    "legs 1 to 7": file_of(COUPON.replace('legno="7"', 'legno="6"')),
    "marks=“000000000000000”": file_of(COUPON.replace("010000000000001", "0" * 15, 1)),
    "marks=“01”": file_of(COUPON.replace("010000000000001", "01", 1)),
    "betmultiplier=“0”": file_of(COUPON.replace("date", 'betmultiplier="0" date')),
    "date=“19/4”": file_of(COUPON.replace("2026-04-19", "19/4")),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_the_cause(cause):
    with pytest.raises(UserError, match=cause):
        read(BAD[cause])
