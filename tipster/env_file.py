"""Refusing settings that would otherwise be dropped in silence. A lost invite code opens the bot to anyone.

No message repeats a value, as it may be a secret.
"""

import io
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import Binding, parse_stream

from betting.errors import UserError

PREFIX = "TIPSTER_"
MISTYPED = 0.85  # a name without the prefix that is so like one of ours was meant to be it
LARGEST = 2**16  # bytes
_ASSIGNMENT = re.compile(rf"{PREFIX}\w+\s*=", re.IGNORECASE)


def check_environment(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name.upper().startswith(PREFIX) and name.upper() not in known:
            raise UserError(f"The environment has {_unknown(name, known)}")


def check_file(path: Path, known: Collection[str]) -> None:
    """Raise UserError, naming the first line that would not set what it seems to. Other programs' names may stay."""
    if path.is_symlink() and not path.exists():
        raise UserError(f"{path} links to a file that is not there. Mend the link, or remove it.")
    if not path.is_file():
        return
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} is over {LARGEST // 1024} kB, which no file of settings is.")
    text = path.read_text("utf-8-sig")
    bindings = list(parse_stream(io.StringIO(text)))
    for binding in bindings:  # first, as `dotenv_values` logs a line of its own about what it cannot read
        if fault := _fault(binding, known):
            raise _refusal(path, binding, fault)
    values, earlier = dotenv_values(stream=io.StringIO(text)), dict[str, str | None]()
    for binding in bindings:
        name = (binding.key or "").upper()
        if name in known and earlier.setdefault(name, binding.value) != binding.value:
            raise _refusal(path, binding, f"{name} was given another value on an earlier line. Keep one of the two.")
        if name in known and binding.value and not values.get(binding.key or ""):
            fault = f"{name} comes to nothing, as it is emptied later or names a variable that is not set."
            raise _refusal(path, binding, fault)


def _refusal(path: Path, binding: Binding, fault: str) -> UserError:
    return UserError(f"{path}, line {_line_of(binding)}: {fault}")


def _fault(binding: Binding, known: Collection[str]) -> str:
    name, value = (binding.key or "").upper(), binding.value
    if binding.error or (name and value is None):
        meant = next((each for each in sorted(known, reverse=True) if each in binding.original.string.upper()), "NAME")
        return f"it cannot be read. Write it as {meant}=value, and close any quotation mark."
    if value and (_ASSIGNMENT.search(value) or (name in known and "\n" in value)):
        return "its value runs on into another setting. Close its quotation mark, and put each on a line of its own."
    if name in known and not value and re.search(r"=\s+#\S", binding.original.string):
        return "its value begins with #, and so is read as a comment. Put it in quotation marks."
    if name and name not in known and _seems_ours(name, known):
        return f"it names {_unknown(binding.key or '', known)}"
    return ""


def _seems_ours(name: str, known: Collection[str]) -> bool:
    if PREFIX[:-1] in name or get_close_matches(name, known, cutoff=MISTYPED):
        return True
    return PREFIX + name in known and name != "HOME"


def _unknown(name: str, known: Collection[str]) -> str:
    (nearest,) = get_close_matches(PREFIX + name.upper().removeprefix(PREFIX), known, n=1, cutoff=0)
    shown = re.split(r"[^\w-]", name.strip())[0][:40] or "something"  # the rest can be a value that lacks its `=`
    return f"{shown}, which is no setting. Did you mean {nearest}?"


def _line_of(binding: Binding) -> int:
    """Return the number of a setting's line. The parser counts from any blank lines before it."""
    text = binding.original.string
    return binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
