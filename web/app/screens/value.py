"""What is value now, and recording one of those bets."""

from urllib.parse import urlencode

from betting.bets.own_bets import Draft, LegTerms, OwnBet, Terms, is_pick
from betting.prices.markets import Pick
from services import own_bets, readiness, stakes, tips
from services.access import OutOfDate
from services.parsing.bet_figures import odds_of, stake_of
from services.tips import ListedPick
from services.wording.numbers import percent
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post

FILTERS = "league", "bookmaker", "edge", "day"
EDGES = 2, 3, 5  # per cent


@get("/value")
def value(caller: AppCaller, form: Form, recorded: OwnBet | None = None, undone: OwnBet | None = None) -> str:
    standing, chosen = tips.value_now(caller), {name: form[name] for name in FILTERS if form[name]}
    shown = [pick for pick in standing.value if _passes(pick, caller, form)]
    strategies = [name for name in caller.bot.strategies if name.endswith("/value")]
    return render(
        "value/value.html",
        caller,
        address=f"/value?{urlencode(chosen)}".rstrip("?"),
        query=urlencode(chosen),
        form=form,
        standing=standing,
        shown=shown,
        edges=[(str(edge), percent(edge / 100, 0, sign=True)) for edge in EDGES],
        stakes=stakes.to_choose_from(caller, [caller.preferences.advised_stake(pick.wager) for pick in shown]),
        delays=[] if standing.value else readiness.delays(caller, caller.bot.sports_of(strategies), strategies),
        recorded=recorded,
        undone=undone,
    )


@post("/value/bet")
def bet(caller: AppCaller, form: Form) -> str:
    """The form holds the price as it was shown, unless its reader has typed another."""
    try:
        pick = Pick(form["market"], form["selection"], float(form["line"]) if form["line"] else None)
    except ValueError:
        raise OutOfDate from None
    if form.number("event") <= 0 or not is_pick(pick):
        raise OutOfDate
    odds = odds_of(form["odds"] or form["shown"])
    terms = Terms((LegTerms(form.number("event"), pick, odds),), form["at"][:30])
    return value(caller, form, recorded=own_bets.record(caller, Draft(terms, stake_of([form["stake"]]))))


@post("/value/undo")
def undo(caller: AppCaller, form: Form) -> str:
    is_undone = form["undone"] == "yes"
    own = own_bets.set_undone(caller, form.number("bet"), form.number("stamp"), undone=is_undone)
    return value(caller, form, undone=own) if is_undone else value(caller, form, recorded=own)


def _passes(pick: ListedPick, caller: AppCaller, form: Form) -> bool:
    wager = pick.wager
    least = next((edge for edge in EDGES if str(edge) == form["edge"]), 0)
    return (
        form["league"] in ("", wager.legs[0].competition)
        and form["bookmaker"] in ("", wager.bookmaker)
        and round(100 * wager.edge, 1) >= least
        and (not form["day"] or caller.formatter.is_today(wager.start))
    )
