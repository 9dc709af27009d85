"""The coming matches, and one match with its prices."""

from datetime import date
from itertools import groupby
from urllib.parse import urlencode

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode
from betting.prices.odds import break_even
from betting.prices.offers import STALE
from betting.prices.quotes import FRESH
from betting.words import N_
from services import match_cards, match_days, price_tables, readiness, scores
from services.access import OutOfDate
from services.match_cards import Preview, Report
from services.slips import Slip, SlipLeg
from services.wording.formatting import competition, day_name
from web.app import slip_text
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post

MARKETS: dict[str, str] = {
    MarketCode.RESULT: N_("Who wins"),
    MarketCode.WINNER: N_("Who wins"),
    MarketCode.TOTAL: N_("Over/under"),
    MarketCode.HANDICAP: N_("Handicap"),
}


@get("/matches")
def matches(caller: AppCaller, form: Form) -> str:
    """List one day's matches by league, or what a search finds by day and league."""
    words, today = form["q"][:60], caller.today
    try:
        wanted = date.fromisoformat(form["day"])
    except ValueError:
        wanted = today
    days, day, events = ([], today, match_days.named(caller, words)) if words else match_days.programme(caller, wanted)

    def heading(event: Event) -> str:
        its_day = f"{day_name(caller.preferences.local(event.start).date(), today)} · " if words else ""
        return its_day + competition(event.competition)

    groups: dict[str, list[Event]] = {}
    for name, its in groupby(events, heading):
        groups.setdefault(name, []).extend(its)
    return render(
        "matches/matches.html",
        caller,
        words=words,
        days=days,
        day=day,
        groups=groups,
        scorelines=scores.by_event(caller, events),
        delays=[] if events or words else readiness.delays(caller, caller.bot.match_sports),
        slip=slip_text.read(form["slip"]),
    )


@get("/match/{event}")
def match(caller: AppCaller, form: Form) -> str:
    return _screen(caller, form, slip_text.read(form["slip"]))


@post("/match/{event}")
def tap(caller: AppCaller, form: Form) -> str:
    """Put a price on the slip in place of any other of this match, or with none take the match off it."""
    slip = slip_text.read(form["slip"])
    if not form["add"]:
        return _screen(caller, form, slip.without(form.number("event")))
    if not (tapped := slip_text.read(form["add"]).legs):
        raise OutOfDate
    return _screen(caller, form, slip.with_leg(tapped[0]))


def _screen(caller: AppCaller, form: Form, slip: Slip) -> str:
    shown = match_cards.of_event(caller, form.number("event"))
    event, main = shown.event, competition_of(shown.event.competition).rules.main_market
    quoted = {main, *(quote.book.market for quote in event.quotes)}
    markets = {code: label for code, label in MARKETS.items() if code in quoted}
    market = form["market"] if form["market"] in markets else main
    books = [quote.book for quote in event.quotes if quote.book.market == market]
    lines = sorted({book.line for book in books if book.line is not None})
    line = next((each for each in lines if str(each) == form["line"]), main_line(books, market))
    query = urlencode({"market": market, "line": "" if line is None else line})
    return render(
        "matches/report.html" if isinstance(shown, Report) else "matches/preview.html",
        caller,
        address=f"/match/{event.id}" + (f"?{query}" if market != main else ""),
        shown=shown,
        event=event,
        markets=markets,
        market=market,
        lines=lines,
        line=line,
        picks=price_tables.picks_of(market, line),
        path=price_tables.sharp_path(caller, event, market, line),
        slip=slip,
        slip_text=slip_text.written(*slip.legs),
        **(_prices(caller, shown, market, line) if isinstance(shown, Preview) else {}),
    )


def _prices(caller: AppCaller, shown: Preview, market: str, line: float | None) -> dict[str, object]:
    """The best price and the value tips are among the chat's own bookmakers, which come first."""
    event, named = shown.event, caller.preferences.bookmakers
    rows = price_tables.rows(event, market, line)
    mine = [row for row in rows if not row.is_exchange and (not named or row.bookmaker in named)]
    return {
        "mine": mine,
        "others": [row for row in rows if row not in mine and not row.is_exchange],
        "exchanges": [row for row in rows if row.is_exchange],
        "best": [max(filter(None, column), default=None) for column in zip(*(row.odds for row in mine), strict=True)],
        "value": {(wager.legs[0].pick, wager.bookmaker) for wager in shown.best if wager.value},
        "seen_at": max((row.seen_at for row in rows), default=None),
        "leg_text": lambda pick, odds, bookmaker: slip_text.written(SlipLeg(event.id, pick, odds, bookmaker)),
        "break_even": break_even,
        "FRESH": FRESH,
        "STALE": STALE,
    }
