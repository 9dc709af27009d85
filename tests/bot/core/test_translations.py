"""Every sentence of the chat can be translated, and is."""

import ast
import re
from string import Formatter

import pytest

from betting.errors import UserError
from services.wording import numbers
from services.wording.errors import explained
from services.wording.language import ENGLISH, _, languages, ngettext, speaking, supported
from tests.translations import ROOT, catalog_of, messages

TRANSLATING = {"_", "N_", "ngettext", "pgettext", "Keywords", "UserError"}
NOT_FOR_A_CHAT = {"debug", "info", "warning", "error", "exception", "ValueError", "RuntimeError", "split"}
WORDS = re.compile(r"[A-Za-z]{2,}[,:.]? +[a-z]{2,}\b")
SOURCES = [
    path
    for package in ("bot", "services")
    for path in sorted((ROOT / package).rglob("*.py"))
    if "adapters" not in path.parts
]


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def forms(text):
    return list(text) if isinstance(text, list | tuple) else [text]


@pytest.mark.parametrize("code", [code for code in languages() if code != ENGLISH])
def test_every_message_is_translated_with_the_same_values_and_none_is_left_over(code):
    catalog, wanted = catalog_of(code), [message for message in messages() if message.id]
    found = [(message, catalog.get(message.id, message.context)) for message in wanted]

    assert [message.id for message, ours in found if not (ours and all(forms(ours.string)) and not ours.fuzzy)] == []
    assert [m.id for m, ours in found if fields(forms(ours.string)[-1]) != fields(forms(m.id)[-1])] == []
    assert len(catalog) == len(wanted), "run `make translations`"


def bare_sentences(node, lines):
    """Two words in a row that no translating call holds; or a message that is put together before it is translated."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if called in NOT_FOR_A_CHAT:
            return
        if called in TRANSLATING:
            yield from (argument.lineno for argument in node.args[:2] if isinstance(argument, ast.JoinedStr))
            children = [child for child in children if not isinstance(child, ast.Constant)]
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    if is_text and WORDS.search(node.value) and "# not shown" not in lines[node.lineno - 1]:
        yield node.lineno
    for child in children:
        yield from bare_sentences(child, lines)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_no_sentence_escapes_translation(path):
    source = path.read_text("utf-8")

    assert list(bare_sentences(ast.parse(source), source.splitlines())) == []


def test_a_sentence_that_escapes_is_noticed():
    source = 'say("No tips today")\nsay(_(f"Stake {stake}"))\nsay(_("No tips today"))'

    assert list(bare_sentences(ast.parse(source), source.splitlines())) == [1, 2]


@pytest.mark.parametrize(("code", "language"), [("sv-SE", "sv"), ("SV", "sv"), ("de", "en"), (None, "en")])
def test_a_language_that_we_lack_is_english(code, language):
    assert supported(code) == language


def test_figures_and_mistakes_follow_the_language_and_a_user_s_braces_stay_text():
    mistake = UserError("“{text}” is no amount. Write one like 200 or 12.50.", text="{0}")
    with speaking("sv"):
        assert (numbers.amount(10_072_56), numbers.percent(0.033, sign=True)) == ("10\xa0072,56", "+3,3%")
        assert explained(mistake).startswith("”{0}” är inget belopp")
    assert (_("Draw"), ngettext("{count} bet", "{count} bets", 1200)) == ("Draw", "1,200 bets")
