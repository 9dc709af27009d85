"""What the bot says, before any adapter has escaped or sent it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from services.wording.paragraphs import Bold as Bold
from services.wording.paragraphs import Paragraph as Paragraph

LONGEST = 4000  # Telegram takes 4,096 characters
MOST_LINES = 99  # and drops the entities after the 100th, without a word


class Heading(Bold):
    """The first line of a paragraph, which is said again if that is split between messages."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    data: str = ""  # "name:argument", at most 64 bytes; it may come back late, twice, or forged
    url: str = ""  # which it opens, if it has no data
    screen: str = ""  # or the path in the Mini App that it opens; it is left out wherever that cannot be opened


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str  # a .png is shown as a picture, and anything else is sent as a file
    content: bytes


@dataclass(frozen=True, slots=True)
class Reply:
    paragraphs: Sequence[Paragraph] = ()
    buttons: Sequence[Sequence[Button]] = ()  # in rows
    attachment: Attachment | None = None
    edit: bool = False  # it replaces the message whose button was pressed
    toast: str = ""  # shown briefly to whoever pressed
    expects: str = ""  # the command that plain text typed next completes
    new_language: bool = False  # the chat has chosen one, or its choice is erased, so the menu must follow


def say(*lines: str) -> Reply:
    return Reply([lines])


@dataclass(slots=True)
class MessageText:
    """As many lines as fit in one message."""

    lines: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # the places of the paragraphs that end in it

    def takes(self, lines: Sequence[str]) -> bool:
        together = [*self.lines, *lines]
        return sum(len(line) + 1 for line in together) <= LONGEST and sum(map(bool, together)) <= MOST_LINES


def pack(paragraphs: Sequence[Paragraph]) -> list[MessageText]:
    """Pack paragraphs into as few messages as hold them, breaking within one only if it is too long by itself."""
    messages = [MessageText()]
    for place, paragraph in enumerate(paragraphs):
        if messages[-1].lines and not messages[-1].takes(["", *paragraph]):
            messages.append(MessageText())
        elif messages[-1].lines:
            messages[-1].lines.append("")
        whole = messages[-1].takes(paragraph)
        for line in paragraph if whole else _cut(paragraph):
            if not whole and not messages[-1].takes([line]):
                again = isinstance(paragraph[0], Heading) and MessageText([paragraph[0]]).takes([line])
                messages.append(MessageText([paragraph[0]] if again else []))
            messages[-1].lines.append(line)
        messages[-1].ends.append(place)
    return [message for message in messages if message.lines]


def _cut(lines: Paragraph) -> Iterator[str]:
    for line in lines:
        for start in range(0, len(line) or 1, LONGEST - 1):
            yield type(line)(line[start : start + LONGEST - 1])
