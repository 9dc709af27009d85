from itertools import islice, product
from xml.etree import ElementTree

import pytest

from betting.errors import UserError
from betting.pools.atg_file import betting_files, checksum
from betting.pools.games import GAMES, rules_of
from tests.kit.rounds import SATURDAY, system_of


def file_of(game):
    rest = [[1]] * (rules_of(game, SATURDAY.date()).legs - 1)
    (file,) = betting_files(system_of([[2, 4, 11], *rest], [[15], *rest], reserves=(4, 7), game=game), SATURDAY)
    return file


@pytest.mark.parametrize("game", GAMES)
def test_every_games_file_passes_atgs_schema(recorded, game):
    etree = pytest.importorskip("lxml.etree")
    schema = etree.XMLSchema(file=str(recorded / "trotting/file-betting/atg_filebetting_1_8_6.xsd"))
    content = file_of(game).content

    schema.assertValid(etree.fromstring(content))
    assert not schema.validate(etree.fromstring(content.replace(b'marks="', b'marks="0')))


@pytest.mark.parametrize("game", GAMES)
def test_every_games_file_keeps_the_rules_that_the_schema_misses(game):
    file = file_of(game)
    first, second = ElementTree.fromstring(file.content).find("betcoupons")

    assert file.content.startswith(b"<?xml") and file.name.endswith(f"_{checksum(file.content):04X}.xml")
    assert first[0].attrib == {"legno": "1", "marks": "010100000010000", "r1": "7"}
    assert second[0].attrib == {"legno": "1", "marks": "000000000000001", "r1": "4", "r2": "7"}
    assert [leg.get("legno") for leg in first] == [str(n) for n in range(1, len(first) + 1)]
    assert all("1" in leg.get("marks") for leg in (*first, *second))
    assert (second.get("couponid"), second.get("betmultiplier")) == ("2", "1")
    assert second.get("trackcode") == ("40" if game in ("V85", "V86") else None)


def test_the_checksum_is_crc_16_arc():
    assert checksum(b"123456789") == 0xBB3D


def test_more_coupons_than_a_file_may_hold_become_several_that_each_count_from_one():
    coupons = islice(product([[1], [2], [3], [4]], repeat=6), 2001)

    full, rest = betting_files(system_of(*coupons, game="V64"), SATURDAY)

    assert (full.coupons, rest.coupons) == (2000, 1) and "2of2" in rest.name
    assert [coupon.get("couponid") for coupon in ElementTree.fromstring(rest.content).iter("v64Coupon")] == ["1"]


def test_a_start_number_that_the_file_cannot_hold_is_refused():
    with pytest.raises(UserError, match="number 16 in leg 1"):
        betting_files(system_of([[1, 16], *[[1]] * 6]), SATURDAY)
