"""Systems: on seven random races as in the thesis (section 4.2), and on real rounds with their real dividends."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from random import Random
from statistics import fmean

from betting.bets.wagers import Bet, PoolSystem
from betting.events.events import Event
from betting.pools.choices import NO_CHOICES
from betting.pools.facts import Card, Chances, RoundForecast
from betting.pools.games import rules_of
from betting.pools.payouts import Pool, estimate
from betting.pools.pickers import PICKERS
from betting.pools.settlement import settle
from betting.pools.systems import pool_of, system
from research.context import ResearchContext
from research.studies.v75.material import NORMALISED, ODDS, RAW, Case, Forecasts, Material
from research.tables import GAP, show

SYSTEMS = 285
BUDGETS = 124, 1024, 8192
LADDER = 12, 48, 124, 400, 1024, 3000, 8192, 30_000, 100_000
THESIS = {  # at each budget, the systems with at least 7, 6 and 5 right
    RAW: ((0, 0, 11), (0, 3, 37), (3, 22, 90)),
    NORMALISED: ((1, 13, 60), (7, 39, 115), (23, 90, 186)),
    ODDS: ((15, 81, 179), (51, 145, 231), (99, 205, 258)),
}
PLAYERS = (
    *((name, "greedy") for name in THESIS),
    ("form", "likeliest"),
    *(("blend", picker) for picker in ("greedy", "likeliest")),
)
IN_REAL_POOLS = ("blend", "value"), ("blend", "rows")
V75 = rules_of("V75", date(2023, 1, 1))


def report(context: ResearchContext, material: Material, forecasts: Forecasts) -> None:
    random = Random(0)
    sevens = [random.sample(material.test, V75.legs) for _ in range(SYSTEMS)]
    _random_races(context, sevens, forecasts)
    _forced_singles(context, sevens, forecasts)
    if any(_pools(material.rounds, forecasts["blend"])):
        _real_rounds(context, material.rounds, forecasts)
        _best_budget(context, material.rounds, forecasts["blend"])


def legs_right(races: Sequence[Case], chances: Mapping[str, Chances], picker: str, kronor: int) -> int:
    legs = [chances[case.past.race.id] for case in races]
    (picks,) = PICKERS[picker](Pool(V75, legs, legs, V75.crowd.turnover), V75.rows_for(kronor * 100), NO_CHOICES)
    return sum(any(n in case.past.finish.winners for n in picked) for case, picked in zip(races, picks, strict=True))


def play(rounds: Sequence[Event], chances: Mapping[str, Chances], picker: str, kronor: int) -> list[Bet]:
    wagers = (
        (event, system(event, pool, kronor * 100, picker, event.start)) for event, pool in _pools(rounds, chances)
    )
    return [
        Bet(0, "", event.start, wager, wager.cost or 0, settle(wager, {event.id: event})) for event, wager in wagers
    ]


def _pools(rounds: Sequence[Event], chances: Mapping[str, Chances]) -> Iterator[tuple[Event, Pool]]:
    """Yield each round whose every leg is a test race, with its pool."""
    for event in rounds:
        card = event.get(Card)
        legs = tuple(chances.get(race.id, {}) for race in card.races) if card else ()
        if all(legs) and (pool := pool_of(event, RoundForecast(legs))):
            yield event, pool


def _random_races(context: ResearchContext, sevens: Sequence[Sequence[Case]], forecasts: Forecasts) -> None:
    title = f"{SYSTEMS} systems on seven random races: how many had at least 7 / 6 / 5 right"
    rows: list[Sequence[str]] = []
    for place, kronor in enumerate(BUDGETS):
        for name, picker in PLAYERS:
            right = [legs_right(races, forecasts[name], picker, kronor) for races in sevens]
            ours = (sum(legs >= least for legs in right) for least in V75.tiers)
            counts = (" / ".join(map(str, found)) for found in (ours, THESIS[name][place] if name in THESIS else ()))
            rows.append([f"{name}, {picker}", f"{kronor:,}", *counts, f"{fmean(right):.2f}"])
        rows.append(GAP)
    show(context.console, title, ["", "kr", "Ours", "Thesis", "Mean right"], rows)


def _forced_singles(context: ResearchContext, sevens: Sequence[Sequence[Case]], forecasts: Forecasts) -> None:
    pickers = [name for name in PICKERS if name.startswith("greedy")]
    rows = []
    for name in THESIS:
        for kronor in BUDGETS:
            means = (fmean(legs_right(races, forecasts[name], how, kronor) for races in sevens) for how in pickers)
            rows.append([name, f"{kronor:,}", *(f"{mean:.2f}" for mean in means)])
    title, columns = "Mean legs right, by forced singles", ["", "kr", *map(str, range(len(pickers)))]
    show(context.console, title, columns, rows, "The thesis finds no measurable gain from forcing singles.")


def _real_rounds(context: ResearchContext, rounds: Sequence[Event], forecasts: Forecasts) -> None:
    caption = (
        "In and Out are kronor. One win can decide what comes back, so Fair is the return to be expected "
        "if the races' last win odds, which no picker could have had, are right. Said is what the systems claimed."
    )
    rows: list[Sequence[str]] = []
    fair = {event.id: pool for event, pool in _pools(rounds, forecasts[ODDS])}
    for kronor in BUDGETS:
        for name, picker in (*PLAYERS, *IN_REAL_POOLS):
            bets = play(rounds, forecasts[name], picker, kronor)
            hits = sum(bet.outcome.dividends[0].rows > 0 for bet in bets if bet.outcome and not bet.outcome.void)
            staked, paid = sum(bet.stake for bet in bets), sum(bet.payout or 0 for bet in bets)
            systems = [bet.wager for bet in bets if isinstance(bet.wager, PoolSystem)]
            said = sum(each.cost * (1 + each.edge) for each in systems)
            due = sum(estimate(fair[each.event], [coupon.picks for coupon in each.coupons]).payout for each in systems)
            money = (f"{hundredths / 100:,.0f}" for hundredths in (staked, paid))
            returns = (f"{back / staked:.0%}" for back in (paid, said, due))
            rows.append([f"{name}, {picker}", f"{kronor:,}", str(hits), *money, *returns])
        rows.append(GAP)
    title = f"{len(fair)} real rounds, paid as ATG paid them; a hit has every leg right"
    show(context.console, title, ["", "kr", "Hits", "In", "Out", "Back", "Said", "Fair"], rows, caption)


def _best_budget(context: ResearchContext, rounds: Sequence[Event], chances: Mapping[str, Chances]) -> None:
    rows, profits = [], {}
    for kronor in context.track("Trying budgets")(LADDER):
        bets = play(rounds, chances, "likeliest", kronor)
        staked, profit = sum(bet.stake for bet in bets), sum(bet.profit for bet in bets)
        expected = sum(bet.stake * bet.wager.edge for bet in bets)
        profits[kronor] = profit, expected
        back = (f"{1 + gain / staked:.0%}" for gain in (expected, profit))
        chance = fmean(bet.wager.chance for bet in bets)
        rows.append([f"{kronor:,}", f"{chance:.1%}", *back, f"{profit / len(bets) / 100:+,.0f}"])
    was, should = (max(profits, key=lambda kronor: profits[kronor][which]) for which in (0, 1))
    caption = f"The most profit, or the least loss: {should:,} kr by expectation, and {was:,} kr as it fell out."
    columns = "kr", "Mean chance", "Expected back", "Back", "Profit a round"
    show(context.console, "The best budget, for blend's likeliest systems", columns, rows, caption)
