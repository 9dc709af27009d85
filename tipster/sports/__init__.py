"""The sports. Each is a module here with `sport(settings)`."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from betting.sport import Sport
from tipster.settings import SPORTS, Settings


def every(settings: Settings) -> dict[str, Sport]:
    """Also those that the bot does not run, which can still be imported and backtested."""
    modules = {name: f"{__name__}.{name}" for name in SPORTS}
    return {name: import_module(module).sport(settings) for name, module in modules.items() if find_spec(module)}


def made(factory: str, *arguments: object, **options: object) -> Callable[[], Any]:
    """A part that is imported only when it is wanted, by calling "module:name"."""
    return lambda: resolve_name(factory)(*arguments, **options)


def named(*values: str) -> Callable[[], list[Any]]:
    """Values that are imported only when they are wanted, each named as "module:name"."""
    return lambda: [resolve_name(value) for value in values]
