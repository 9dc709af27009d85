"""The app's screens: plain functions from a caller and a form to HTML. Each module here registers its own."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
