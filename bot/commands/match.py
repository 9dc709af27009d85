"""/match: a team's next match, and buttons to record one's own bet."""

from dataclasses import replace

from msgspec import structs

from betting.bets.wagers import FixedOddsWager
from betting.preferences import Preferences
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode, Pick, market_of
from betting.prices.offers import offers
from betting.tips.strategies.fixed_odds import FixedOdds, PricedLeg
from betting.words import N_
from bot.core.language import _
from bot.core.replies import Button, Reply, say
from bot.core.routing import CommandContext, button, command
from bot.match_search import Listed, not_ready_lines, search, still_listed, unknown_team
from bot.open_tips import OpenTips
from bot.views import formatting
from bot.views.keyboards import fitted, rows, switch
from bot.views.matches import card
from bot.views.own_bets import bet_button
from bot.views.strategies import rhythm_line
from storage.chats import team_follows

MOST_CHOICES = 8


@command("match", N_("a team's next match: /match leeds"), rank=20)
def match(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply([[_("Which team? For example: /match man utd")]], expects="/match")
    fitting, choices = search(context, words)
    if len(choices) == 1:
        return match_card(context, *choices)
    if choices:
        keys = [Button(formatting.match(one.event), f"match:{one.event.id}") for one in choices[:MOST_CHOICES]]
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], rows(keys, 1), expects="/match")
    if not fitting:
        raise unknown_team(context, words)
    sports = [sport for sport in context.bot.sports if any(sport.name == own for own, _team in fitting)]
    who = ", ".join(sorted(team for _sport, team in fitting)[:MOST_CHOICES])
    why = not_ready_lines(context, sports) or map(rhythm_line, sports)
    return say(_("No coming match is listed for {teams}.", teams=who), *why)


@button("match")
def choose_match(context: CommandContext, event: str) -> Reply:
    return replace(match_card(context, still_listed(context, event)), edit=True)


def match_card(context: CommandContext, listed: Listed) -> Reply:
    singles, formatter = _singles(context, listed), context.formatter
    markets = dict.fromkeys(wager.legs[0].pick.market for wager in singles)
    keys = [
        [bet_button(w, formatter.backed(w.legs[0])) for w in singles if w.legs[0].pick.market == market]
        for market in markets
    ]
    not_ready = [] if listed.forecast else not_ready_lines(context, [listed.sport])
    return Reply(
        card(listed.event, listed.match_format, listed.forecast, singles, formatter, not_ready),
        [row for its in (*keys, _follow_keys(context, listed)) for row in fitted(its)],
    )


def _follow_keys(context: CommandContext, listed: Listed) -> list[Button]:
    with context.bot.database.read() as session:
        followed = team_follows.followed(session, context.chat_id)
    return [
        switch(_("Follow {team}", team=team[1]), team in followed, "side", f"{listed.event.id}:{side}")
        for side, team in zip(("home", "away"), listed.teams, strict=True)
    ]


def _singles(context: CommandContext, listed: Listed) -> list[FixedOddsWager]:
    """Each selection on each market's main line, at the chat's best bookmaker. Only an open tip is value."""
    rules, event = listed.sport.strategies[0], listed.event
    if listed.forecast is None or not isinstance(rules, FixedOdds):
        return []
    singles: list[FixedOddsWager] = []
    mine, tipped = context.chat.preferences.bookmakers, _value_tips(context, event.id)
    for market in MarketCode:
        line = main_line(event.books, market)
        for pick in (Pick(market, selection, line) for selection in market_of(market).selections):
            shown = [o for o in offers(event, pick) if not mine or o.bookmaker in mine]
            if pick in tipped:
                singles.append(tipped[pick])
            elif shown and (prospect := listed.forecast.prospect(pick)):
                priced = (rules.wager([PricedLeg(event, offer, prospect)]) for offer in shown)
                if best := next(filter(None, priced), None):
                    singles.append(structs.replace(best, value=False, min_odds=None))
    return singles


def _value_tips(context: CommandContext, event: int) -> dict[Pick, FixedOddsWager]:
    """At the chat's bookmakers. Its filters play no part, as it has asked for this match."""
    unfiltered = Preferences(zone=context.bot.zone, bookmakers=context.chat.preferences.bookmakers)
    with context.bot.database.read() as session:
        tips = OpenTips(context.bot).for_chat(session, context.bot.strategies, unfiltered, context.now)
    wagers = (tip.wager for tip in tips if isinstance(tip.wager, FixedOddsWager) and tip.wager.value)
    return {wager.legs[0].pick: wager for wager in wagers if [leg.event for leg in wager.legs] == [event]}
