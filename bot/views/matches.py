"""One match: our probabilities, fair odds and the best prices."""

from collections.abc import Sequence

from betting.bets.wagers import FixedOddsWager
from betting.competitions.rules import MatchRules
from betting.events.events import Event
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import Pick, market_of
from betting.prices.odds import break_even
from betting.prices.offers import STALE
from bot.core.language import _
from bot.core.replies import Bold, Paragraph
from bot.views import numbers
from bot.views.formatting import Formatter, match, selection


def card(
    event: Event,
    match_format: MatchRules,
    forecast: MatchForecast | None,
    singles: Sequence[FixedOddsWager],
    formatter: Formatter,
    not_ready: Sequence[str] = (),
) -> list[Paragraph]:
    """`not_ready` says why there is no forecast, if that is known."""
    title = [Bold(match(event)), f"{formatter.competition(event.competition)} · {formatter.moment(event.start)}"]
    if event.called_off:
        return [title, [_("The match is postponed, so there is no bet.")]]
    if forecast is None:
        return [title, not_ready or [_("There is no forecast yet.")]]
    said: list[Paragraph] = [[*title, outlook(event, match_format, forecast)]]
    if not singles:
        fair = [_fair(pick, event, share, formatter) for pick, share in _main_chances(match_format, forecast).items()]
        if formatter.preferences.bookmakers:
            return [*said, fair, [_("We have no price from your bookmakers yet. /settings bookmakers has others.")]]
        return [*said, fair, [_("No price is to be had yet, so there is no bet.")]]
    for market in dict.fromkeys(wager.legs[0].pick.market for wager in singles):
        its = (wager for wager in singles if wager.legs[0].pick.market == market)
        said.append([line for wager in its for line in _priced(wager, event, formatter)])
    taken = min(wager.priced_at for wager in singles)
    if formatter.now - taken > STALE:
        seen = _("Prices from {moment}, so check them.", moment=formatter.moment(taken))
    else:
        seen = _("Prices from {moment}.", moment=formatter.moment(taken))
    return [*said, [seen, _("If you have bet on one, tap it to record the bet.")]]


def outlook(event: Event, match_format: MatchRules, forecast: MatchForecast) -> str:
    if score := expected_score(match_format, forecast):
        return score
    team, share = max((event.home, forecast.home), (event.away, forecast.away), key=lambda side: side[1])
    chance = numbers.percent(share, 0)
    if forecast.margins:
        margin = numbers.whole(abs(forecast.margins.mean))
        return _("{team} to win: {chance}, by {margin}", team=team, chance=chance, margin=margin)
    return _("{team} to win: {chance}", team=team, chance=chance)


def expected_score(match_format: MatchRules, forecast: MatchForecast) -> str:
    """Empty if the forecast has none."""
    score = mean_score(forecast, match_format.score_decimals)
    return _("Expected score {home} - {away}", home=score[0], away=score[1]) if score else ""


def mean_score(forecast: MatchForecast, decimals: int) -> tuple[str, str] | None:
    if not (forecast.margins and forecast.totals):
        return None
    margin, total = forecast.margins.mean, forecast.totals.mean
    return numbers.decimal((total + margin) / 2, decimals), numbers.decimal((total - margin) / 2, decimals)


def chances(match_format: MatchRules, forecast: MatchForecast) -> dict[Pick, int]:
    """Of each way to end, in whole percent that sum to 100."""
    shares = _main_chances(match_format, forecast)
    exact = {pick: 100 * share / sum(shares.values()) for pick, share in shares.items()}
    nearest_up = sorted(exact, key=lambda pick: -(exact[pick] % 1))[: 100 - sum(map(int, exact.values()))]
    return {pick: int(percent) + (pick in nearest_up) for pick, percent in exact.items()}


def chances_line(event: Event, match_format: MatchRules, forecast: MatchForecast) -> str:
    each = chances(match_format, forecast).items()
    return " · ".join(f"{selection(pick, event)} {numbers.percent(percent / 100, 0)}" for pick, percent in each)


def _main_chances(match_format: MatchRules, forecast: MatchForecast) -> dict[Pick, float]:
    picks = (Pick(match_format.main_market, name) for name in market_of(match_format.main_market).selections)
    return {pick: prospect.chance for pick in picks if (prospect := forecast.prospect(pick)) and prospect.chance}


def _fair(pick: Pick, event: Event, chance: float, formatter: Formatter) -> str:
    name, odds = selection(pick, event), formatter.least_odds(break_even(chance))
    return _("{selection} {chance} · fair odds {odds}", selection=name, chance=numbers.percent(chance), odds=odds)


def _priced(wager: FixedOddsWager, event: Event, formatter: Formatter) -> list[str]:
    (leg,) = wager.legs
    odds, edge = formatter.odds(leg.odds), numbers.percent(wager.edge, sign=True)
    best = _("best {odds}, {bookmaker} · expected {edge}", odds=odds, bookmaker=wager.bookmaker, edge=edge)
    return ["⭐ " * wager.value + _fair(leg.pick, event, wager.chance, formatter), f"   {best}"]
