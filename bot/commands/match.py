"""/match: a team's next match, and buttons to record one's own bet."""

from dataclasses import replace
from itertools import islice

from betting.errors import UserError
from betting.markets import MarketCode, Pick, market_of
from betting.prices import current_books, main_line
from betting.strategies.fixed_odds import FixedOdds, Part
from betting.wagers import FixedOddsWager
from bot.match_search import VERSUS, Listed, coming, still_listed, teams_like
from bot.replies import Button, Reply, say
from bot.routing import CommandContext, button, command
from bot.views.keyboards import fitted, rows
from bot.views.matches import card
from bot.views.strategies import rhythm_line
from bot.views.own_bets import bet_button

MOST_CHOICES = 8


@command("match", "a team's next match: /match leeds", rank=20)
def match(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply([["Which team? For example: /match man utd"]], expects="/match")
    listed = list(coming(context))
    fitting = teams_like(context, words) or teams_like(context, VERSUS.split(words)[0])
    playing = {(one.sport.name, team): one for one in reversed(listed) for team in (one.event.home, one.event.away)}
    choices = {playing[team].event.id: playing[team] for team in sorted(fitting) if team in playing}
    if len(choices) == 1:
        return _card(context, *choices.values())
    if choices:
        keys = [Button(f"{one.event.home} v {one.event.away}", f"match:{number}") for number, one in choices.items()]
        more = " Type more of the name to narrow it." * (len(keys) > MOST_CHOICES)
        return Reply([[f"Which do you mean?{more}"]], rows(keys[:MOST_CHOICES], 1), expects="/match")
    if not fitting:
        raise UserError(f"I know no team like {words[:40]!r}. Try the first few letters of its name.")
    sports = [sport for sport in context.bot.sports if any(sport.name == own for own, _ in fitting)]
    who = ", ".join(sorted(team for _, team in fitting)[:MOST_CHOICES])
    return say(f"No coming match is listed for {who}.", *map(rhythm_line, sports))


@button("match")
def choose_match(context: CommandContext, event: str) -> Reply:
    return replace(_card(context, still_listed(context, event)), edit=True)


def _card(context: CommandContext, listed: Listed) -> Reply:
    singles, formatter = _singles(context, listed), context.formatter
    markets = dict.fromkeys(wager.legs[0].pick.market for wager in singles)
    keys = [
        [bet_button(w, formatter.backed(w.legs[0])) for w in singles if w.legs[0].pick.market == market]
        for market in markets
    ]
    return Reply(
        card(listed.event, listed.match_format, listed.forecast, singles, formatter),
        [row for its in keys for row in fitted(its)],
    )


def _singles(context: CommandContext, listed: Listed) -> list[FixedOddsWager]:
    """Each selection on each market's main line, at the chat's best bookmaker."""
    rules, event = listed.sport.strategies[0], listed.event
    if listed.forecast is None or not isinstance(rules, FixedOdds):
        return []
    singles: list[FixedOddsWager] = []
    mine = context.chat.preferences.bookmakers
    for market in MarketCode:
        line = main_line(current_books(event), market)
        for pick in (Pick(market, selection, line) for selection in market_of(market).selections):
            offers = [o for o in listed.board.offers(event.id, market).get(pick, ()) if not mine or o.bookmaker in mine]
            if offers and (prospect := listed.forecast.prospect(pick)):
                singles += islice(filter(None, (rules.wager([Part(event, offer, prospect)]) for offer in offers)), 1)
    return singles
