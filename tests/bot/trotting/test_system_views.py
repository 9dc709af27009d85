"""What a system's messages say where the simulated round does not go."""

from msgspec.structs import replace

from betting.pools.atg_file import betting_file
from betting.pools.facts import Finish, RoundResult
from betting.pools.following import HeldSystem
from betting.pools.settlement import settle
from betting.pools.system_names import SystemName
from betting.preferences import Preferences
from bot.trotting import system_bets
from services.system_bets import SystemFile
from services.wording.formatting import Formatter
from services.wording.trotting import systems
from tests.kit.builders import FRIDAY
from tests.kit.rounds import coupon, pool_round, system_of

ALL_ONES = RoundResult((Finish((1,)),) * 7, {7: 10_000_00, 6: 300_00, 5: 20_00})


def result_of(system):
    return systems.details(system, settle(system, {1: pool_round(ALL_ONES)}))[0].strip()


def test_a_reduced_system_with_every_winner_has_only_as_many_right_as_its_best_row():
    close = system_of([[2], *[[1]] * 6], [*[[1]] * 6, [2]])
    far = system_of([*[[2]] * 3, *[[1]] * 4], [*[[1]] * 3, *[[2]] * 4])

    assert result_of(close) == "Best row 6 of 7 right: 1✗ · 1✓ · 1✓ · 1✓ · 1✓ · 1✓ · 1✓"
    assert result_of(far).startswith("Best row 4 of 7 right: 1✗ · 1✗ · 1✗ · 1✓")


def test_a_reduced_system_that_an_earlier_release_settled_gets_no_marks():
    close = system_of([[2], *[[1]] * 6], [*[[1]] * 6, [2]])
    outcome = replace(settle(close, {1: pool_round(ALL_ONES)}), best_row=())

    assert systems.details(close, outcome)[0].strip() == "Best row 6 of 7 right: 1 · 1 · 1 · 1 · 1 · 1 · 1"


def test_a_jackpot_is_named_only_where_there_is_one():
    system, formatter = coupon([[1]] * 7), Formatter(Preferences(), FRIDAY)

    assert "Jackpot" not in "".join(systems.coupon(system, formatter))
    assert "Jackpot 12,000,000 kr" in "".join(systems.coupon(replace(system, jackpot=12_000_000_00), formatter))


def test_each_of_several_files_has_its_own_sum_and_leads_to_the_next():
    one = system_of([[1]] * 6, game="V64")
    system, digest = replace(one, event=9_999_999, coupons=one.coupons * 2001), "a" * 32

    saved = HeldSystem(system, digest, None, name=SystemName(1))
    first, last = (SystemFile(saved, betting_file(system, part, FRIDAY), part, 2, False) for part in (1, 2))

    caption, ((onwards, bet),) = system_bets.file_caption(last), system_bets.file_buttons(first)

    assert caption[1].endswith("1 coupon · 1.00 kr") and caption[2].startswith("File 2 of 2")
    assert onwards.data.endswith(":2") and len(onwards.data) <= 64
    assert system_bets.file_buttons(last) == [[bet]]
