"""Football's evolved oracles, and their slip."""

from betting.sport import Sport


def added_to(football: Sport) -> Sport:
    return football
