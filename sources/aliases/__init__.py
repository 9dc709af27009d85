"""Other sources' spellings of teams. Each file maps a team, as its primary source spells it, to its other names."""

import tomllib
from importlib.resources import files


def shipped(sport: str) -> dict[str, str]:
    """Teams by alias, from all of a sport's files: `SPORT.toml` and `SPORT.SOURCE.toml`."""
    own = (file for file in files(__name__).iterdir() if file.name.startswith(f"{sport}."))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in own)
    return {alias: team for table in tables for team, aliases in table.items() for alias in aliases}
