"""The table in docs/competitions.md, which follows from the rows. Run this module to write it."""

from pathlib import Path

from betting.competitions.competition import COMPETITIONS

PAGE = Path(__file__).parents[1] / "docs" / "competitions.md"
FEEDS = {"ESPN": ("espn", "espn-soccer"), "Polymarket": ("polymarket",), "Kambi": ("kambi",)}
FEEDS["The Odds API"] = ("the-odds-api",)


def page() -> str:
    heads = ["Code", "Competition", "On by default", "Tips", *FEEDS]
    rows = [heads, ["---"] * len(heads)]
    for each in COMPETITIONS.values():
        if each.ids:
            tips = "All" if each.has_models else "Value"
            feeds = [_coverage(each, names) for names in FEEDS.values()]
            rows.append([each.code, each.name, "Yes" if each.is_default else "", tips, *feeds])
    introduction = PAGE.read_text().partition("| Code |")[0]
    return introduction + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _coverage(competition, names):
    source = next((name for name in names if name in competition.ids), None)
    return "" if source is None else "Unconfirmed" if source in competition.unconfirmed else "Yes"


if __name__ == "__main__":
    PAGE.write_text(page())
