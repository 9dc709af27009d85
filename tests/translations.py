"""Finding every message in the source, and bringing the translations' files up to date with them."""

import ast
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from services.wording.language import FOLDER

ROOT = Path(__file__).parents[1]
# The chat's own sentences, and the mistakes and problems that the layers below it can tell it of.
IN_STORAGE = "identity/aliases", "upkeep/clock", "status/conflicts", "status/health"
SOURCES = (
    "bot/**/*.py",
    "services/**/*.py",
    "web/app/**/*.py",
    "betting/**/*.py",
    *(f"storage/{name}.py" for name in IN_STORAGE),
)
# How many texts each function takes.
TEXTS = {"_": 1, "N_": 1, "UserError": 1, "Problem": 1, "ngettext": 2, "pgettext": 2, "Keywords": 2}


def messages() -> Catalog:
    """From the syntax tree, as Babel's own extractor misses a call inside an f-string."""
    template = Catalog()
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in TEXTS:
                _add(template, node.func.id, node.args[: TEXTS[node.func.id]])
    for path in sorted(ROOT.glob("web/app/templates/**/*.html")):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if isinstance(call.node, nodes.Name) and call.node.name in TEXTS:
                texts = [ast.Constant(each.value) for each in call.args if isinstance(each, nodes.Const)]
                _add(template, call.node.name, texts[: TEXTS[call.node.name]])
    return template


def _add(template: Catalog, function: str, arguments: list[ast.expr]) -> None:
    texts = [str(argument.value) for argument in arguments if isinstance(argument, ast.Constant)]
    if len(texts) < TEXTS[function]:  # a variable, whose text is marked with N_ where it is written
        return
    if function == "pgettext":
        template.add(texts[1], context=texts[0])
    elif function == "Keywords":
        for word in texts[1].split():
            template.add(word, context=texts[0])
    else:
        template.add(texts[0] if len(texts) == 1 else tuple(texts))


def catalog_of(code: str) -> Catalog:
    path = FOLDER / f"{code}.po"
    if not path.exists():
        return Catalog(locale=code, project="Tipster", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file, locale=code)


def update(code: str) -> None:
    catalog = catalog_of(code)
    catalog.update(messages(), no_fuzzy_matching=True, update_creation_date=False)
    with (FOLDER / f"{code}.po").open("wb") as file:
        write_po(file, catalog, width=120, no_location=True, ignore_obsolete=True, sort_output=True)


if __name__ == "__main__":
    for each in sys.argv[1:] or [file.stem for file in FOLDER.glob("*.po")]:
        update(each)
