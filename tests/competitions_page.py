"""The tables in docs/competitions.md follow from the rows. Run this module to write them."""

from pathlib import Path

from betting.competitions.competition import COMPETITIONS

PAGE = Path(__file__).parents[1] / "docs" / "competitions.md"
FEEDS = {"ESPN": ("espn", "espn-soccer"), "Polymarket": ("polymarket",), "Kambi": ("kambi",)}
FEEDS["The Odds API"] = ("the-odds-api",)
HEADINGS = {  # by whether a competition is on by default, and whether it has models
    (True, True): "On by default, with models and picks",
    (True, False): "On by default, with value tips only",
    (False, True): "On request, with models and picks",
    (False, False): "On request, with value tips only",
}


def page() -> str:
    introduction = PAGE.read_text().partition("\n## On by default")[0]
    return introduction + "".join(f"\n## {heading}\n\n{_table(kind)}" for kind, heading in HEADINGS.items())


def _table(kind):
    heads = ["Code", "Competition", *FEEDS]
    rows = [heads, ["---"] * len(heads)]
    for each in COMPETITIONS.values():
        if each.ids and (each.is_default, each.has_models) == kind:
            rows.append([each.code, each.name, *(_coverage(each, names) for names in FEEDS.values())])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _coverage(competition, names):
    source = next((name for name in names if name in competition.ids), None)
    return "" if source is None else "Unconfirmed" if source in competition.unconfirmed else "Yes"


if __name__ == "__main__":
    PAGE.write_text(page())
