"""What a backtest prints."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from statistics import fmean

from rich.console import Console

from betting.bets.money import START, shown, signed
from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import MarketCode
from betting.prices.offers import best_odds, market_offers
from betting.records.calibration import Band
from betting.records.luck import FEWEST, verdict
from betting.records.record import decided, margin_of_share, record_of
from betting.sport import Sport
from betting.tips.strategies import Strategy
from betting.tips.strategies.fixed_odds import FixedOdds
from research.real_prices import has_assumed_price
from research.scorecard import Loss, Scorecard, judge_of
from research.tables import NONE, show
from research.walk import Call, Walk

HOURS = 0, 3, 12, 24, 72
RECORD = "Bets", "Profit", "Yield", "CLV"
NO_VERDICT = "No verdict, as no bet had a real price. `tipster import odds-history` or `tipster job collect` gets some."


def report(console: Console, sport: Sport, strategy: Strategy, walked: Walk, card: Scorecard) -> None:
    days, name = [call.ended.day for call in walked.calls], sport.full_name(strategy)
    console.print(f"{sport.title}, {min(days)} to {max(days)}: {walked.events:,} events. ± is a 95% interval.")
    if measures := card.measures:
        rows = ([measure, *_losses(loss)] for measure in measures if (loss := card.loss(measure)))
        columns = "Lower is better", "Count", strategy.model, "Market", "Ratio"
        show(console, f"{strategy.model} beside the market at the same instant", columns, rows)
        ours, market = card.calibrations()
        show_calibration(console, "Calibration", {strategy.model: ours, "Market": market})
    if card.has_record:
        _show_record(console, name, card.bets)
    if card.assumed:
        _show_picks(console, name, card.assumed)
    seasons, leagues = card.split(lambda day, _: card.judge.season(day)), card.split(lambda _, league: league)
    for title, parts in (("Season", seasons), ("League", leagues)):
        if len(parts) > 1:
            main = measures[0] if measures else "Loss"
            headings = [title, f"{main} ratio", *(RECORD if card.has_record else ())]
            rows = ([part, _ratio(own.loss(main)), *_record(own.bets)][: len(headings)] for part, own in parts.items())
            show(console, f"By {title.lower()}", headings, rows)
    _show_value_splits(console, card.bets)
    console.print()
    for note in _notes(sport, strategy, walked):
        console.print(f"Note: {note}", soft_wrap=True)
    last = _verdict(card.bets, len(sport.strategies)) if card.has_record else NO_VERDICT
    console.print(last, style="bold", soft_wrap=True)


def show_calibration(console: Console, title: str, forecasters: Mapping[str, Mapping[str, Band]]) -> None:
    shown_ones = {name: bands for name, bands in forecasters.items() if bands}
    lowest_first = sorted((band.said, name) for bands in shown_ones.values() for name, band in bands.items())
    names = dict.fromkeys(name for _, name in lowest_first)
    columns = [column for name in shown_ones for column in (f"{name}\nclaims", "said", "came true")]
    rows = ([name, *(cell for bands in shown_ones.values() for cell in _band(bands.get(name)))] for name in names)
    if names:
        show(console, title, ["Chance", *columns], rows)


def _show_record(console: Console, name: str, bets: Sequence[Bet]) -> None:
    kinds: dict[str, list[Bet]] = defaultdict(list)
    for bet in bets:
        if isinstance(bet.wager, PoolSystem):
            kinds["systems"].append(bet)
        else:
            first, *others = bet.wager.legs
            kinds["multiples" if others else first.pick.market].append(bet)
    parts = {"All": bets, **(dict(sorted(kinds.items())) if len(kinds) > 1 else {})}
    rows = ([kind, *_record(own)] for kind, own in parts.items())
    show(console, f"{name}, staking from a constant {shown(START)}", ["Market", *RECORD], rows)
    record = record_of(bets)
    uncounted = {"void": len(bets) - record.bets - record.open, "with no result": record.open}
    aside = "".join(f" Not counted: {count:,} {what}." for what, count in uncounted.items() if count)
    console.print(f"Staked {shown(record.staked)}. Deepest fall {shown(record.deepest_fall)}.{aside}", soft_wrap=True)


def _show_picks(console: Console, name: str, bets: Sequence[Bet]) -> None:
    """Show how often the picks beat the line, which needs no price. Pushes are left out."""
    results: dict[str, list[bool]] = defaultdict(list)
    for bet in decided(bets):
        if bet.profit and isinstance(bet.wager, FixedOddsWager):
            results[bet.wager.legs[0].pick.market].append(bet.profit > 0)
    rows = (
        [market, f"{len(won):,}", f"{fmean(won):.1%} ± {margin_of_share(0.5, len(won)):.1%}"]
        for market, won in sorted(results.items())
    )
    show(console, f"{name} against lines that have no price", ["Market", "Picks", "Won"], rows)


def _show_value_splits(console: Console, bets: Sequence[Bet]) -> None:
    """Show where the value came from, so that it is plain if one bookmaker or one hour has given it all."""
    value = [(bet, bet.wager) for bet in bets if isinstance(bet.wager, FixedOddsWager) and bet.wager.value]
    by_hours = sorted(value, key=lambda pair: pair[1].start - pair[0].placed_at)
    splits = {
        "Bookmaker": [(wager.bookmaker, bet) for bet, wager in sorted(value, key=lambda pair: pair[1].bookmaker)],
        "Hours before the start": [(_hours(wager.start - bet.placed_at), bet) for bet, wager in by_hours],
        "Reference": [
            (wager.reference or NONE, bet) for bet, wager in sorted(value, key=lambda pair: pair[1].reference)
        ],
    }
    for title, named in splits.items() if value else ():
        parts: dict[str, list[Bet]] = defaultdict(list)
        for part, bet in named:
            parts[part].append(bet)
        rows = ([part, *_record(own)] for part, own in parts.items())
        show(console, f"Value tips by {title.lower()}", [title, *RECORD], rows)


def _hours(before: timedelta) -> str:
    place = bisect_right(HOURS, before / timedelta(hours=1))
    return f"{HOURS[place - 1]} to {HOURS[place]}" if place < len(HOURS) else f"{HOURS[-1]} or more"


def _notes(sport: Sport, strategy: Strategy, walked: Walk) -> Iterator[str]:
    of_all = f"of the {walked.events:,} events"
    if walked.at_closing:
        yield (
            f"only closing prices are held for {walked.at_closing:,} {of_all}, so those bets are struck at the start. "
            "That flatters the result, as a real tip goes out earlier and knows less. They have no CLV."
        )
    if assumed := sum(map(has_assumed_price, walked.bets)):
        yield (
            f"the archives give lines with no prices for {assumed:,} of the {len(walked.bets):,} picks, so nothing is "
            "said of what those would have paid. --bets lists them at an assumed -110."
        )
    if walked.bets and (caveat := judge_of(sport).caveat):
        yield caveat
    if walked.unpriced:
        yield f"no prices are held for {walked.unpriced:,} {of_all}. Import them, if any exist, for bets and a market."
    if not walked.bets and walked.unpriced < walked.events and isinstance(strategy, FixedOdds):
        playable = [market.value for market in MarketCode if any(_is_playable(call, market) for call in walked.calls)]
        if set(playable).isdisjoint(strategy.markets):
            mend = f"Choose --market from: {', '.join(playable)}" if playable else "Import bookmakers' prices"
            yield f"no {' or '.join(strategy.markets)} price is held that {strategy.model} can value. {mend}."
        elif not any(_has_reference(call, market) for call in walked.calls for market in strategy.markets):
            yield "no sharp price is held beside a bookmaker's, and nothing is value without one. Import odds-history."
    if missed := walked.events - len(walked.calls):
        yield f"{strategy.model} had too little to go on for {missed:,} {of_all}."
    if walked.history < sport.minimum_history:
        yield (
            f"the first forecast had {walked.history:,} results to learn from, and live tips wait for "
            f"{sport.minimum_history:,}. Import earlier seasons, or start later."
        )


def _has_reference(call: Call, market: str) -> bool:
    return any(market_offers(call.asked, market, pick.line).reference for pick in best_odds(call.asked, market))


def _is_playable(call: Call, market: str) -> bool:
    forecast = call.forecast
    return isinstance(forecast, MatchForecast) and any(map(forecast.prospect, best_odds(call.asked, market)))


def _verdict(bets: Sequence[Bet], rivals: int) -> str:
    said = verdict(bets, rivals)
    if said.luck is None:
        few = f" A test against chance needs {FEWEST} settled bets." if record_of(bets).bets < FEWEST else ""
        return f"Verdict: {said.words}.{few}"
    share = "under 0.1%" if said.luck < 0.001 else f"up to {said.luck:.1%}"
    matched = "could easily do as well" if said.luck > 0.5 else f"would do as well {share} of the time"
    who = f"the best of {rivals} strategies" if rivals > 1 else "a strategy"
    return f"With no skill, {who} {matched}.\nVerdict: {said.words}."


def _losses(loss: Loss) -> list[str]:
    market = NONE if loss.market is None else f"{loss.market:.4f}"
    ratio = f"{loss.ratio:.4f}" if loss.ratio and loss.ratio.margin else _ratio(loss)
    return [f"{loss.count:,}", f"{loss.ours:.4f}", market, ratio]


def _ratio(loss: Loss | None) -> str:
    return f"{loss.ratio.mean:.4f}" if loss and loss.ratio else NONE


def _band(band: Band | None) -> list[str]:
    return [f"{band.count:,}", f"{band.said:.1%}", f"{band.happened:.1%}"] if band else [NONE] * 3


def _record(bets: Sequence[Bet]) -> list[str]:
    record = record_of(bets)
    return [f"{record.bets:,}", signed(record.profit), str(record.yield_ or NONE), str(record.clv or NONE)]
