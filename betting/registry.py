"""Tables that modules add to as they are imported."""

from typing import TypeVar

T = TypeVar("T")


class Registry(dict[str, T]):
    """A table that refuses a name twice, since the second entry would silently hide the first."""

    def add(self, name: str, entry: T) -> T:
        if name in self:
            raise ValueError(f"{name!r} is registered already")
        self[name] = entry
        return entry
