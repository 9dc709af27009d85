"""The papers' experiments, with their figures beside ours. Each is a module or package here with `run(context)`."""

from importlib import import_module
from pkgutil import iter_modules

from betting.errors import UserError
from research.context import ResearchContext


def run(name: str, context: ResearchContext) -> None:
    studies = {module.name.replace("_", "-"): module.name for module in iter_modules(__path__)}
    if name not in studies:
        raise UserError(f"There is no study {name!r}. Choose from: {', '.join(studies)}.")
    import_module(f"{__name__}.{studies[name]}").run(context)
