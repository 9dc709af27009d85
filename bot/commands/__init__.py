"""Chat commands: plain functions from a context and the typed words to a reply. Each module here registers its own."""

from importlib import import_module
from pkgutil import iter_modules

from bot.trotting import commands, system_bets  # noqa: F401 - they register theirs too

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
