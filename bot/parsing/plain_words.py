"""The command that a message with no slash plainly means, such as "tips?" or "leeds score", in any language of ours."""

from services.names import plain
from services.wording.language import Keywords

ALONE = "start", "stop", "help", "tips", "slip", "bankroll", "bets", "settings", "app"  # "stop it" may mean anything
WITH_A_NAME = "match", "results", "table", "value", "today"
KEYWORDS = Keywords("typed with no slash", "start stop help tips slip bankroll bets settings results table value today")
SYNONYMS = {
    "tip": "tips", "picks": "tips", "unsubscribe": "stop", "balance": "bankroll", "odds": "match", "score": "results",
    "scores": "results", "result": "results", "standings": "table", "fixtures": "today", "todays": "today",
}  # fmt: skip
FILLERS = Keywords("typed out of politeness", "please any the for show me")


def command_in(text: str) -> tuple[str, str] | None:
    """Return the command whose name the text begins or ends with, and the other words."""
    words = [word.strip("?!.,") for word in text.lower().split()]
    words = [word for word in words if plain(word) and word not in FILLERS.meanings]
    meant = [KEYWORDS.meanings.get(word) or SYNONYMS.get(plain(word), word) for word in words]
    named = [word for word in meant if word != "today"]  # as in "any tips today?"
    if len(named) == 1 and named[0] in ALONE:
        return named[0], ""
    meant = ["value" if word == "tips" else word for word in meant]  # /tips takes no name
    for name in WITH_A_NAME:
        if meant[:1] == [name]:
            return name, " ".join(words[1:])
        if meant[-1:] == [name]:
            return name, " ".join(words[:-1])
    return None
