"""What is wrong with a part of the bot, in a form that can be told in any language."""

from collections.abc import Mapping

from msgspec import Struct


class Problem(Struct, frozen=True):
    """A problem's text, as a template and its values. With no values the text is whole, as a source's own fault is."""

    template: str
    values: Mapping[str, str] = {}

    def __str__(self) -> str:
        return self.template.format(**self.values) if self.values else self.template
