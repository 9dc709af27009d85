"""Sources' spellings of teams. Each file maps a team, as its primary source spells it, to its other names.

`NAMESPACE.SOURCE.toml` holds for that source alone, and `NAMESPACE.toml` for all.
"""

import tomllib
from functools import cache
from importlib.resources import files

from betting.events.reports import Aliases


@cache
def shipped(namespace: str) -> Aliases:
    found = {}
    for file in files(__name__).iterdir():
        own, _, source = file.name.removesuffix(".toml").partition(".")
        if own == namespace:
            table = tomllib.loads(file.read_text(encoding="utf-8"))
            found[source] = {alias: team for team, aliases in table.items() for alias in aliases}
    return found
