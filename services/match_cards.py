"""All that is shown of one match: before its start the forecast, form and prices, and afterwards the score."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from betting.bets.wagers import FixedOddsWager
from betting.competitions.competition import competition_of
from betting.errors import UserError
from betting.events.events import Event
from betting.preferences import Preferences
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode, Pick, market_of
from betting.prices.offers import Offer, offers
from betting.tips.pricing import priced, wager_of
from betting.tips.slim import is_public
from services import matches, readiness, scores
from services.access import Caller
from services.matches import Match
from services.open_tips import OpenTips
from services.readiness import Delays
from services.scores import Form, Scoreline
from storage.events import facts


@dataclass(frozen=True, slots=True)
class Preview:
    """The card of a match that has not begun."""

    match: Match
    form: Sequence[Form]  # the home side's first
    best: Sequence[FixedOddsWager]  # each selection on each market's main line, at the chat's best bookmaker
    offers: dict[str, list[Offer]]  # on who wins, by each bookmaker that the chat has named, the lowest margin first
    delays: Delays  # why it has no forecast, if that is known

    @property
    def event(self) -> Event:
        return self.match.event

    def chance(self, pick: Pick) -> float | None:
        """Return our chance of a pick. One that is tipped has its tip's, so that every screen gives the same."""
        prospects = (wager.legs[0].prospect for wager in self.best if wager.legs[0].pick == pick)
        prospect = next(prospects, None) or self.match.prospect(pick)
        return prospect.chance if prospect else None


@dataclass(frozen=True, slots=True)
class Report:
    """The card of a match that has begun."""

    scoreline: Scoreline
    next_matches: Sequence[Event]  # of its teams

    @property
    def event(self) -> Event:
        return self.scoreline.event


def of_event(caller: Caller, number: int) -> Preview | Report:
    with caller.read() as session:
        event = facts.by_id(session, [number], caller.now).get(number)
        sports = [
            each for each in caller.bot.match_sports if event and each.name == competition_of(event.competition).sport
        ]
        if event is None or not sports:
            raise UserError("That match is no longer listed.")
        begun = scores.of_events(session, [event], caller.now)
    if begun:
        return Report(begun[0], _next_matches(caller, event))
    with caller.read() as session:
        match = Match.read(session, sports[0], event, caller.now)
        form = [scores.form_of(session, team, caller.now) for team in event.teams]
    if match.forecast is None:
        return Preview(match, form, [], {}, readiness.delays(caller, sports))
    return Preview(match, form, _best_prices(caller, match), _offers_at(caller.preferences.bookmakers, match), [])


def _next_matches(caller: Caller, event: Event) -> list[Event]:
    events, found = matches.around_now(caller, event.teams), {}
    for team in event.teams:
        for each in matches.next_of([each for each in events if team in each.teams], caller.now):
            found[each.id] = each
    return list(found.values())


def _offers_at(bookmakers: Sequence[str], match: Match) -> dict[str, list[Offer]]:
    picks = [Pick(match.rules.main_market, name) for name in market_of(match.rules.main_market).selections]
    every = [offer for pick in picks for offer in offers(match.event, pick)]
    named = {name: [offer for offer in every if offer.bookmaker == name] for name in bookmakers}
    whole = [name for name, its in named.items() if len(its) == len(picks)]
    return {name: named[name] for name in sorted(whole, key=lambda name: sum(1 / each.odds for each in named[name]))}


def _best_prices(caller: Caller, match: Match) -> list[FixedOddsWager]:
    """Return the chat's best price for each selection, on each market's main line.

    Only an open tip is value. Each price has the time at which its feed last showed it.
    """
    event, singles = match.event, []
    mine, tipped = caller.preferences.bookmakers, _value_tips(caller, match.event.id)
    for market in MarketCode.RESULT, MarketCode.WINNER, MarketCode.TOTAL, MarketCode.HANDICAP:
        line = main_line(event.books, market)
        for pick in (Pick(market, selection, line) for selection in market_of(market).selections):
            shown = [leg for leg in priced(match.board, event, pick) if not mine or leg.offer.bookmaker in mine]
            if tip := tipped.get(pick):  # it learns only now and then that its price still stands
                same = (
                    leg.offer for leg in shown if (leg.offer.bookmaker, leg.offer.odds) == (tip.bookmaker, tip.odds)
                )
                singles.append(structs.replace(tip, priced_at=next((offer.seen_at for offer in same), tip.priced_at)))
            elif best := next(filter(None, (wager_of([leg]) for leg in shown)), None):
                singles.append(structs.replace(best, value=False, min_odds=None, unproven=False))
    return singles


def _value_tips(caller: Caller, event: int) -> dict[Pick, FixedOddsWager]:
    """Return the match's value tips at the chat's bookmakers.

    Its filters play no part, as it has asked for this match.
    """
    unfiltered = Preferences(zone=caller.bot.zone, bookmakers=caller.preferences.bookmakers)
    with caller.read() as session:
        tips = OpenTips(caller.bot).for_chat(session, unfiltered, caller.now, caller.open_to, [event])
    tips.sort(key=lambda tip: is_public(tip.stored.id))  # the last on a pick stands
    wagers = (tip.wager for tip in tips if isinstance(tip.wager, FixedOddsWager) and tip.wager.value)
    return {wager.legs[0].pick: wager for wager in wagers if wager.events == [event]}
