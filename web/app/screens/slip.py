"""The slip: checking its prices, and recording it as a bet."""

from betting.bets.own_bets import Draft, has_forecast
from betting.errors import UserError
from services import own_bets, slips, stakes
from services.parsing.bet_figures import bookmaker_named, odds_of, stake_of
from services.slips import Slip
from services.wording.language import _
from web.app import slip_text
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post
from web.app.screens import own_bet

MOST_BOOKMAKERS = 5  # to compare


@get("/slip")
def show(caller: AppCaller, form: Form) -> str:
    return _screen(caller, slip_text.read(form["slip"]))


@post("/slip")
def change(caller: AppCaller, form: Form) -> str:
    """Take one match off the slip, or put another slip in its place."""
    if form["remove"]:
        return _screen(caller, slip_text.read(form["slip"]).without(form.number("remove")))
    return _screen(caller, slip_text.read(form["becomes"]))


@post("/slip/record")
def record(caller: AppCaller, form: Form) -> str:
    """Record the slip as it was shown, whatever another window has done to it since."""
    odds = odds_of(form["odds"]) if form["odds"] else None
    terms = slip_text.read(form["shown"]).terms(odds, form["at"] and bookmaker_named(form["at"]))
    if not form["stake"]:
        raise UserError("Tap or type your stake.")
    own = own_bets.record(caller, Draft(terms, stake_of([form["stake"]])))
    return own_bet.screen(caller, own, _("Recorded."), ends_slip=True)


def _screen(caller: AppCaller, kept: Slip) -> str:
    legs = slips.checked(caller, kept)
    slip = Slip(tuple(each.leg for each in legs))
    try:
        wager = own_bets.wager_of(caller, slip.terms())
    except UserError:  # it is empty or its odds are too long, and must still be shown
        wager = None
    advised = stakes.advised(caller, wager) if wager and len(legs) == 1 else None
    return render(
        "matches/slip.html",
        caller,
        legs=legs,
        slip=slip,
        written=slip_text.written,
        edge=wager.edge if wager and has_forecast(wager.legs[0]) else None,
        alternatives=slips.at_one_bookmaker(caller, legs)[:MOST_BOOKMAKERS],
        stakes=stakes.to_choose_from(caller, [advised])[0],
    )
