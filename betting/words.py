"""Wording that messages, logs and reports share."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def N_(message: str) -> str:
    """Mark a constant for translation. The chat translates it when it is shown."""
    return message
