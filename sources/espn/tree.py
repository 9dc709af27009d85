"""JSON in which any part may be missing, or of another type."""

import msgspec

from betting.errors import Unreadable


class Node:
    """Looking into what is not there gives an empty node."""

    def __init__(self, value: object) -> None:
        self.value = value

    @classmethod
    def of(cls, body: bytes) -> "Node":
        try:
            return cls(msgspec.json.decode(body))
        except (ValueError, RecursionError) as error:
            raise Unreadable("the answer is not JSON, or is cut short") from error

    def __getitem__(self, name: str) -> "Node":
        return Node(self.value.get(name) if isinstance(self.value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def items(self) -> list["Node"]:
        return [Node(item) for item in self.value] if isinstance(self.value, list) else []

    @property
    def first(self) -> "Node":
        return next(iter(self.items), Node(None))

    @property
    def text(self) -> str:
        return str(self.value).strip() if isinstance(self.value, str | int | float) else ""

    def by(self, name: str) -> "Node":
        """A list as an object, by this member of each item."""
        return Node({item[name].text: item.value for item in self.items})
