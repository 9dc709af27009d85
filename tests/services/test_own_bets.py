import pytest

from betting.bets.own_bets import LARGEST_STAKE, Draft, LegTerms, Terms
from betting.errors import UserError
from betting.prices.markets import Pick
from services import own_bets, search
from services.access import Caller


@pytest.fixture
def terms(stage):
    stage.subscribe()
    stage.fixture()
    stage.publish()
    _teams, (match,) = search.current_matches(Caller(stage.bot_context, 7, 7), "ashw")
    return Terms((LegTerms(match.id, Pick("1x2", "home"), 2.1),), "Coral")


def test_a_bet_is_recorded_corrected_and_undone_by_its_own_chat_alone(stage, terms):
    stage.subscribe(8)
    ours, theirs = Caller(stage.bot_context, 7, 7), Caller(stage.bot_context, 8, 8)
    own = own_bets.record(ours, Draft(terms, 80_00))
    number = own.bet.id

    corrected = own_bets.correct(ours, number, odds=2.2, stake=None, bookmaker=None).bet
    with pytest.raises(UserError, match="not among your own"):
        own_bets.set_undone(theirs, number, own.stamp, undone=True)

    assert (corrected.wager.odds, corrected.stake, corrected.wager.bookmaker) == (2.2, 80_00, "Coral")
    assert own_bets.set_undone(ours, number, own.stamp, undone=True).bet == corrected and own_bets.book(ours) == []


@pytest.mark.parametrize("stake", [0, -1, LARGEST_STAKE + 1])
def test_a_stake_is_checked_whichever_front_end_sends_it(stage, terms, stake):
    with pytest.raises(UserError, match=r"up to 10,000,000\.00"):
        own_bets.record(Caller(stage.bot_context, 7, 7), Draft(terms, stake))
