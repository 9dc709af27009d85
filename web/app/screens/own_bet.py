"""One of the chat's own bets: correcting it, settling it by hand, and undoing it."""

from betting.bets import money
from betting.bets.outcomes import Ending
from betting.bets.own_bets import ByHand, OwnBet, has_expectation
from betting.errors import UserError
from services import own_bets
from services.access import OutOfDate
from services.parsing.bet_figures import MONEY_SIGN, bookmaker_named, odds_of, stake_of
from services.wording.language import _
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post


@get("/mine/bet/{number}")
def show(caller: AppCaller, form: Form) -> str:
    return screen(caller, own_bets.find(caller, form.number("number")))


@post("/mine/bet/{number}/correct")
def correct(caller: AppCaller, form: Form) -> str:
    """Change the figures that have been typed. The others stay as they were."""
    own = own_bets.find(caller, form.number("number"), form.number("stamp"))
    odds = odds_of(form["odds"]) if form["odds"] else None
    stake = stake_of([form["stake"]]) if form["stake"] else None
    bookmaker = bookmaker_named(form["at"]) if form["at"] else None
    if not (odds or stake or bookmaker):
        raise UserError("Type the right odds, stake or bookmaker first.")
    corrected = own_bets.correct(caller, own.bet.id, odds, stake, bookmaker)
    return screen(caller, corrected, _("Corrected: your bet #{number}", number=own.bet.id))


@post("/mine/bet/{number}/settle")
def settle(caller: AppCaller, form: Form) -> str:
    """With the ending "open", the bet follows its matches' results again."""
    if form["ending"] not in ("open", Ending.WON, Ending.LOST, Ending.VOID, Ending.CASHED_OUT):
        raise OutOfDate
    is_paid = form["paid"] and form["ending"] in (Ending.WON, Ending.CASHED_OUT)
    paid = money.parse(MONEY_SIGN.sub("", form["paid"])) if is_paid else None
    by_hand = None if form["ending"] == "open" else ByHand(Ending(form["ending"]), paid)
    try:
        own = own_bets.settle_by_hand(caller, form.number("number"), by_hand, form.number("stamp"))
    except own_bets.PayoutUnknown:
        raise UserError("Type what it paid, with the stake included.") from None
    return screen(caller, own, _("Saved."))


@post("/mine/bet/{number}/undo")
def undo(caller: AppCaller, form: Form) -> str:
    is_undone = form["undone"] == "yes"
    own = own_bets.set_undone(caller, form.number("number"), form.number("stamp"), undone=is_undone)
    return screen(caller, own, is_undone=is_undone)


def screen(caller: AppCaller, own: OwnBet, said: str = "", *, is_undone: bool = False, ends_slip: bool = False) -> str:
    edge = own.bet.wager.edge if has_expectation(own.bet) else None
    return render("bets/own_bet.html", caller, own=own, edge=edge, said=said, is_undone=is_undone, ends_slip=ends_slip)
