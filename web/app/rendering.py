"""The app's templates, which share the public site's styles and charts."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from services.wording import bets, formatting, language, lines, matches, numbers, strategies
from services.wording.paragraphs import Bold
from services.wording.trotting import card_words, conditions, legs, share_lists, systems
from web.app.routing import AppCaller
from web.site import charts

TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("web.app"), PackageLoader("web.site")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {"_": language._, "ngettext": language.ngettext, "pgettext": language.pgettext, "charts": charts}
TEMPLATES.globals |= {"formatting": formatting, "strategies": strategies, "needs": lines.needs, "zip": zip, "map": map}
TEMPLATES.globals |= {"card_words": card_words, "conditions": conditions, "legs": legs, "systems": systems}
TEMPLATES.globals |= {"share_lines": share_lists.share_lines}
TEMPLATES.tests["bold"] = lambda line: isinstance(line, Bold)
TEMPLATES.filters |= {name: getattr(numbers, name) for name in ("amount", "signed", "whole", "decimal", "percent")}
TEMPLATES.filters["local"] = numbers.local
TEMPLATES.globals |= {"bet_words": bets, "match_words": matches}


def render(template: str, caller: AppCaller, **values: object) -> str:
    """Return a screen in the caller's language. Its template has the caller as `me`, and a Formatter as `f`."""
    return TEMPLATES.get_template(template).render(me=caller, f=caller.formatter, language=language.spoken(), **values)


def stylesheet() -> str:
    """Return the site's rules, the app's, and then each screen's."""
    screens = TEMPLATES.list_templates(filter_func=lambda name: name.endswith(".css") and "/" in name)
    return "".join(TEMPLATES.get_template(name).render() for name in ("style.css", "app.css", *screens))


def shell() -> str:
    """Return the page that fetches the screens. It has its few sentences in every language."""
    notices = {}
    for code in language.languages():
        with language.speaking(code):
            notices[code] = TEMPLATES.get_template("notices.html").render(language=code)
    return TEMPLATES.get_template("shell.html").render(notices=notices.values())
