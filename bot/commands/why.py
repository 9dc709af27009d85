"""The "Why?" button under a tip."""

from datetime import datetime, timedelta

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, Leg
from betting.forecasts.board import BLEND
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import Pick
from betting.prices.offers import offers
from betting.sport import Sport
from betting.tips.reasons import earlier_sharp_prices, sharp_price
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, out_of_date
from bot.views.picks import tipped_by_line
from bot.views.why import Reasons, explanation
from storage.events import facts, forecasts, recent_form
from storage.tips import tips

MATCHES = 5  # of recent form
BEFORE_THE_TIP = timedelta(hours=1)  # value mostly comes from a move in this time


@button("why")
def why(context: CommandContext, argument: str) -> Reply:
    number = int(argument) if argument.isdecimal() and len(argument) < 13 else 0
    with context.bot.database.read() as session:
        published = tips.by_id(session, [number]).get(number)
        if published is None or published.strategy not in context.bot.strategies:
            return out_of_date(context)
        wager, sport = published.tip.wager, context.bot.sport(published.strategy.partition("/")[0])
        legs = wager.legs if isinstance(wager, FixedOddsWager) else ()
        found = [each for leg in legs if (each := _reasons(session, sport, leg, published.at, context.now))]
    if not found:
        return out_of_date(context)
    said = [paragraph for reasons in found for paragraph in explanation(reasons, context.formatter)]
    return Reply([*said, [tipped_by_line(published.strategy, published.tip)]])


def _reasons(session: Session, sport: Sport, leg: Leg, tipped_at: datetime, now: datetime) -> Reasons | None:
    history = facts.history(session, leg.event)
    latest = history.as_of(now) if history else None
    if history is None or latest is None or sport.match_format is None:
        return None
    at = tipped_at if latest.start <= now else now
    event = history.as_of(at) or latest
    forecast = forecasts.board(session, sport, at, timedelta(0), also=[event.id]).forecasts[BLEND].get(event.id)
    pick, sharp = leg.pick, sharp_price(history, leg.pick, at)
    if sharp is None and pick.selection in ("home", "away"):
        pick = Pick(sport.match_format.main_market, pick.selection)
        sharp = sharp_price(history, pick, at)
    home, away = (recent_form.last_matches(session, sport.name, team, at, MATCHES) for team in (event.home, event.away))
    return Reasons(
        leg,
        has_started=latest.start <= now,
        forecast=forecast if isinstance(forecast, MatchForecast) else None,
        score_decimals=sport.match_format.score_decimals,
        sharp_pick=pick,
        sharp=sharp,
        earlier=earlier_sharp_prices(history, pick, [tipped_at - BEFORE_THE_TIP], sharp) if sharp else [],
        offers=offers(event, leg.pick),
        form=(home, away),
    )
