"""Tony Corke's test of HELP (Matter of Stats, 2010): would the search find as good a model in shuffled results?"""

from collections.abc import Sequence

from rich.console import Console

from betting.errors import UserError
from betting.records.record import margin_of_share
from models.afl.rounds import extend
from models.afl.search import CANDIDATES
from research.context import ResearchContext
from research.studies.help.picture import draw
from research.studies.help.trial import AUTHORS, SHUFFLES, Trial, pairs, trial
from research.tables import show
from research.walk import as_ended
from sources.afl.workbook import Workbook

PRICE = 1.90
LEVEL = 0.05
SEQUEL = "Chosen on", "Windows", "Next season", "Right"


def run(context: ResearchContext, shuffles: int = SHUFFLES) -> None:
    sport = context.sports["afl"]
    context.fetch(sport, Workbook())
    events = as_ended(context.histories(sport))
    rounds = extend([], sorted(events, key=lambda event: (event.start, event.home)))
    if not (held := pairs(rounds)):
        raise UserError("No two AFL seasons in a row have lines. Download the workbook, and import it as afl-workbook.")
    trials = [trial(rounds, year, shuffles) for year in context.track("Searching shuffled seasons")(held)]
    picture = context.pictures / "help-shuffles.png"
    draw(trials, picture)

    _show_searches(context.console, trials, shuffles)
    show(context.console, "What the chosen subset did next", SEQUEL, map(_sequel, trials))
    context.console.print("\n" + "\n\n".join([*_findings(trials), f"Picture: {picture}"]), soft_wrap=True)


def _show_searches(console: Console, trials: Sequence[Trial], shuffles: int) -> None:
    rows = [["Author's", "", f"{AUTHORS:.1%}", "", "", "0.05 to 0.35", "5 to 35%"]]
    for each in trials:
        shares = (f"{share:.1%}" for share in (each.best, each.shuffled.mean()))
        luck = f"{each.p:.3f}", "{:.3f} to {:.3f}".format(*each.interval)
        rows.append([each.name, str(each.games), *shares, *luck, f"{each.as_good_as_authors:.1%}"])
    title = f"HELP: the best of {CANDIDATES:,} subsets, in the real line results and in {shuffles:,} shuffles"
    show(console, title, ["Seasons", "Games", "Real", "Shuffled", "p", "95% interval", f"≥ {AUTHORS:.1%}"], rows)


def _sequel(each: Trial) -> list[str]:
    chosen = [each.name, " ".join(map(str, each.windows))]
    if not each.next_games:
        return [*chosen, "not held"]
    return [*chosen, f"{each.next_hits} of {each.next_games}", f"{each.next_hits / each.next_games:.1%}"]


def _findings(trials: Sequence[Trial]) -> list[str]:
    count, least = len(trials), min(trials, key=lambda each: each.p)
    matched = sorted(each.as_good_as_authors for each in trials)
    said = [
        "Real is the share of line results that the best subset calls rightly; Shuffled is the mean of the shuffles' "
        "bests; p is how often they did as well.",
        f"Pairs with p under {LEVEL}: {sum(each.p < LEVEL for each in trials)} of {count}, where luck alone gives "
        f"{LEVEL * count:.1f}. The smallest is {least.p:.3f} ({least.name}), or {min(least.p * count, 1):.2f} allowing "
        "for the number of pairs.",
        f"Shuffled results reach the author's {AUTHORS:.1%} in {matched[0]:.1%} to {matched[-1]:.1%} of searches. "
        "His figure is from 2008-09 and many thousands of subsets, and a longer search finds more in noise.",
    ]
    if all(each.year != 2008 for each in trials):
        said[-1] += " No lines are held for his seasons, so the test is run on those that have them."
    if games := sum(each.next_games for each in trials):
        share = sum(each.next_hits for each in trials) / games
        margin = margin_of_share(0.5, games)
        said.append(
            f"In the seasons after, the chosen subsets were right in {share:.1%} ± {margin:.1%} of {games:,} games. "
            f"At {PRICE:.2f} it takes {1 / PRICE:.1%} to break even."
        )
    return said
