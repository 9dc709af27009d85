"""The lines that the wording is made of. The chat and the app each show them in their own way."""

from collections.abc import Sequence

Paragraph = Sequence[str]


class Bold(str):
    """A line that stands out."""

    __slots__ = ()
