"""Finding every message in the source, and bringing the translations' files up to date with them."""

import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.language import FOLDER

ROOT = Path(__file__).parents[2]
KEYWORDS = {**DEFAULT_KEYWORDS, "UserError": (1,)}


def messages() -> Catalog:
    """The chat's own, and the mistakes that the rules can tell it of."""
    template = Catalog()
    for package in ("bot", "betting"):
        for _file, _line, message, _comments, context in extract_from_dir(ROOT / package, keywords=KEYWORDS):
            template.add(message, context=context)
    return template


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
