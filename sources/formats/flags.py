"""A cell that says yes or no."""

# A spreadsheet saves TRUE and FALSE in its own language.
YES = "y", "yes", "t", "true", "1", "1.0", "1,0", "x", "ja", "sant", "wahr", "vrai"
NO = "n", "no", "f", "false", "0", "0.0", "0,0", "-", "nej", "nein", "falskt", "falsch", "faux"


def flag(cell: str) -> bool | None:
    """Return True for a yes, False for a no, and None if the cell says neither."""
    word = cell.strip().lower()
    return True if word in YES else False if word in NO else None
