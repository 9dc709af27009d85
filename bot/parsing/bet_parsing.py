"""The grammar of a typed bet. No word is passed over, and every way to read the words is returned.

bet     = legs odds stake [bookmaker] | stake "on" legs odds [bookmaker]
legs    = leg, or several with "+" or "&" between them, each of which may have its own odds
leg     = "any words" | [team "v" team] [moment] [team] [pick]
pick    = win | draw | or draw | dnb | -1.5 | over 2.5 | under 2.5 | btts [no] | 2-1 | after both teams: 1, 2, 1x or x2
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, product

from betting.bets import money
from betting.bets.money import Money
from betting.bets.outcomes import Ending
from betting.bets.own_bets import LONGEST_LINE, LONGEST_TEXT, ByHand, check_leg_count, free_text
from betting.bets.wagers import JOINED
from betting.errors import UserError
from betting.prices.markets import MOST_GOALS, MarketCode, OwnMarketCode, Pick
from bot.parsing.bet_words import MOMENT, moment_of, words_of
from services.bet_search import MOST_READINGS, Moment, TypedBet, TypedLeg
from services.parsing.bet_figures import (
    AT,
    CURRENCY,
    FIGURE,
    INCOMPLETE,
    MONEY_SIGN,
    QUOTE,
    figures_alone,
    figures_of_bet,
    price,
    stake_of,
)
from services.parsing.keywords import sides

PICK = re.compile(
    r"(?<!\S)(?:(?P<or_draw>or (?:draw|x)|draw or)|(?P<draw>draw|x)|(?P<dnb>dnb)"  # not shown
    r"|btts(?: (?P<btts>yes|no))?"
    r"|(?P<total>over|under) (?P<line>\S+)|(?P<score>\d\d?-\d\d?)|(?P<handicap>0|[+-](?:\d\d?|\d+[.,]\d+))"
    r"|(?P<win>win)),?(?!\S)",
    re.IGNORECASE,
)
KIND = re.compile(r"double|treble|\d+-fold|acca|accumulator|parlay", re.IGNORECASE)
AMOUNT = re.compile(rf"[£$€]?\d[\d.,']*{CURRENCY}?", re.IGNORECASE)
LONGEST_TAIL = 12  # words, in the odds, the stake and the bookmaker
WIN = Pick(MarketCode.RESULT, "home")
SIGNS = {
    "1": WIN,
    "2": WIN.turned(),
    "1x": Pick(OwnMarketCode.DOUBLE_CHANCE, "home-draw"),
    "x2": Pick(OwnMarketCode.DOUBLE_CHANCE, "draw-away"),
}
# These change what a bet pays, so they cannot pass as part of a bookmaker's name.
NO_BOOKMAKER = re.compile(
    r"\b(?:lay|live|ht|half|free ?bet|gratisspel|won|lost|void|cashout|\d+[.,]\d+)\b"
)  # not shown


def readings(text: str, is_in_name: Callable[[str], bool] = lambda _words: False) -> list[TypedBet]:
    """Return each way to read a bet, or raise a UserError. `is_in_name` knows such words as "Brighton & Hove"."""
    words, stake = _without_stake(words_of(text))
    kinds = [word.lower() for word in words if KIND.fullmatch(word)]
    *earlier, last = _split([word for word in words if not KIND.fullmatch(word)], is_in_name)
    for kind in kinds:
        count = {"double": 2, "treble": 3}.get(kind) or int(re.sub(r"\D", "", kind) or max(len(earlier) + 1, 2))
        if count != len(earlier) + 1:
            raise UserError("“{text}” does not fit the number of legs. Put + between the legs.", text=kind)
    firsts, found = [_priced_legs(its) for its in earlier], []
    # However many legs are doubtful, one reading has odds on all of them, and one on none.
    beginnings = dict.fromkeys([*islice(product(*firsts), MOST_READINGS), tuple(its[-1] for its in firsts)])
    figures_error, leg_error = UserError(INCOMPLETE), None
    for cut in range(max(1, len(last) - LONGEST_TAIL), len(last) - (stake is None)):
        if not FIGURE.fullmatch(last[cut]) or last[cut - 1].lower() in ("over", "under"):
            continue
        try:
            _require_no_pick_in_bookmaker(last[cut:])
            tails = figures_of_bet(last[cut:], stake)
        except UserError as error:
            figures_error = error if stake or FIGURE.fullmatch(last[cut + 1]) else figures_error
            continue
        try:
            for tail in tails:
                leg = _leg(last[:cut], tail.odds)
                found += [TypedBet((*legs, leg), tail.stake, tail.bookmaker, tail.is_doubtful) for legs in beginnings]
        except UserError as error:
            leg_error = leg_error or error
    if not found:
        raise leg_error or figures_error
    return found


def as_free_text(text: str) -> TypedBet | None:
    """Return the bet with all that stands before its odds as free text, if its figures are clear."""
    words = text.split()
    for cut in range(1, len(words)):
        if len(head := " ".join(words[:cut])) > LONGEST_TEXT or not re.search(r"[^\W\d]", head):
            return None
        with suppress(UserError):
            first, *others = readings(f"{QUOTE}{head}{QUOTE} {' '.join(words[cut:])}")
            if not (others or first.is_doubtful) and len(first.legs) == 1:
                return first
    return None


def figures(text: str, stake_was_asked: bool = False) -> tuple[float | None, Money | None, str | None] | None:
    """Read the odds, the stake and the bookmaker of a bet whose picks are known. Return None for other words."""
    words, stake = _without_stake(words_of(text))
    if not words:
        return (None, stake, None) if stake else None
    if not FIGURE.fullmatch(words[0]):
        return None
    _require_no_pick_in_bookmaker(words)
    if stake:
        return figures_of_bet(words, stake)[0][:3]
    return figures_alone(words, stake_was_asked)


def ending(text: str) -> tuple[ByHand | None] | None:
    """Read "won", "lost", "void", "cashout 60" or "open", which gives (None,). Return None for other words."""
    said = re.sub(r"^cash(?:ed)? ?out(?: for| @)?", "cashout", " ".join(words_of(text)).lower())
    word, _, amount = said.partition(" ")
    word = {"loss": "lost", "lose": "lost", "push": "void"}.get(word, word)
    if word in ("open", "lost", "void") and not amount:
        return (None if word == "open" else ByHand(Ending(word)),)
    if word in ("won", "win", "cashout"):
        paid = money.parse(MONEY_SIGN.sub("", amount.removeprefix(AT))) if amount else None
        return (ByHand(Ending.CASHED_OUT if word == "cashout" else Ending.WON, paid),)
    return None


def _without_stake(words: list[str]) -> tuple[list[str], Money | None]:
    """Take out a stake that is named as one: "10 on …", "stake 10", or "for 10" after the odds."""
    for place, word in enumerate(words):
        if place and word.lower() in ("on", AT) and all(map(AMOUNT.fullmatch, words[:place])):
            return words[place + 1 :], stake_of(words[:place])
        is_named = word.lower() == "stake" or (word.lower() == "for" and any(map(FIGURE.fullmatch, words[:place])))
        end = place + 1
        while (
            is_named
            and end < len(words)
            and (AMOUNT.fullmatch(words[end]) if end == place + 1 else _is_thousands(words[end]))
        ):
            end += 1
        if end > place + 1:
            return words[:place] + words[end:], stake_of(words[place + 1 : end])
    return words, None


def _is_thousands(word: str) -> bool:
    return bool(re.fullmatch(rf"\d{{3}}(?:[.,]\d\d?)?{CURRENCY}?", word, re.IGNORECASE))


def _split(words: Sequence[str], is_in_name: Callable[[str], bool]) -> list[list[str]]:
    legs: list[list[str]] = [[]]
    for place, word in enumerate(words):
        if word == "+" or (word == "&" and not is_in_name(" ".join(words[max(place - 1, 0) : place + 2]))):
            legs.append([])
        else:
            legs[-1].append(word)
    check_leg_count(len(legs))
    if not all(legs):
        raise UserError(INCOMPLETE)
    return legs


def _require_no_pick_in_bookmaker(words: Sequence[str]) -> None:
    rest = " ".join(word for word in words if word != AT and word[0] != QUOTE)
    after = re.sub(rf"^(?:{FIGURE.pattern}(?: |$))+", "", rest, flags=re.IGNORECASE)
    if PICK.search(after) or re.search(rf"\b(?:over|under)\b|{MOMENT}", after):
        raise UserError(
            "“{text}” goes before the odds, like /bet arsenal draw 3.60 50.",
            text=after.replace(MOMENT, " ").strip()[:30],
        )
    if found := NO_BOOKMAKER.search(after.lower()):
        raise UserError("I do not understand “{text}”.", text=found[0])


def _priced_legs(words: Sequence[str]) -> list[TypedLeg]:
    """Return the readings of a leg before the last. A whole number may be its odds, a sign, or the end of a name."""
    odds = price(words[-1]) if len(words) > 1 and words[-2].lower() not in ("over", "under") else None
    if odds is None:
        return [_leg(words, JOINED)]
    may_be_no_odds = re.fullmatch(r"\d\d+", words[-1]) or _teams_before_sign(words)
    return [_leg(words[:-1], odds), *([_leg(words, JOINED)] if may_be_no_odds else [])]


def _teams_before_sign(words: Sequence[str]) -> tuple[str, ...]:
    """Return the two teams of such words as "Arsenal-Leeds 2", or none for other words."""
    named = " ".join(word for word in words[:-1] if not word.startswith(MOMENT))
    teams = max(sides(named), re.split(r"(?<=\w)-(?=[^\W\d])", named), key=len)
    is_signed = words[-1].lower() in SIGNS and not PICK.search(" ".join(words))
    return tuple(teams) if is_signed and len(teams) == 2 else ()


def _leg(words: Sequence[str], odds: float) -> TypedLeg:
    """Read one leg, whatever teams its names prove to be."""
    if len(words) == 1 and words[0].startswith(QUOTE):
        return TypedLeg(free_text(words[0].strip(QUOTE), odds).pick, odds)
    moments = [word for word in words if word.startswith(MOMENT)]
    moment = moment_of("".join(moments)) if moments else Moment()
    if teams := _teams_before_sign(words):
        return TypedLeg(SIGNS[words[-1].lower()], odds, teams[0], teams, moment)
    text = " ".join(MOMENT if word in moments else word for word in words)
    said = PICK.search(text)
    pick = _pick(said) if said else WIN
    names = [name for part in PICK.sub("", text, count=1).split(MOMENT) if (name := " ".join(part.split()).strip(" ,"))]
    for word in " ".join(names).split():
        if word.startswith(QUOTE) or PICK.fullmatch(word) or re.fullmatch(r"@?[+-]?\d+[.,/]\d+|[@+-]\d+", word):
            raise UserError("I do not understand “{text}”.", text=word[:40])
    match = tuple(sides(names[0])) if names else ()
    if len(match) == 2 and len(names) <= 2:
        team = names[1] if len(names) == 2 else match[0]
    else:
        match, team = (), " ".join(names)
    if not said and len(either := re.split(" or ", team, flags=re.IGNORECASE)) == 2:
        return TypedLeg(Pick(OwnMarketCode.DOUBLE_CHANCE, "home-away"), odds, either[0], tuple(either), moment)
    has_side = pick != pick.turned()
    if has_side and not team:
        raise UserError("Name the team that you back, like /bet arsenal 2-1 9.00 10.")
    is_either = has_side and len(names) == 1 and bool(said and said.end() == len(text) and not said["score"])
    return TypedLeg(pick, odds, team, match, moment, is_either)


def _pick(said: re.Match[str]) -> Pick:
    """Return the pick as if the backed team were at home."""
    if said["total"]:
        return Pick(MarketCode.TOTAL, said["total"].lower(), abs(_line(said["line"])))
    if said["handicap"] or said["dnb"]:
        return Pick(MarketCode.HANDICAP, "home", _line(said["handicap"] or "0"))
    if said["score"]:
        goals = [int(figure) for figure in said["score"].split("-")]
        if max(goals) > MOST_GOALS:
            raise UserError("I do not understand “{text}”.", text=said["score"])
        return Pick(OwnMarketCode.CORRECT_SCORE, f"{goals[0]}-{goals[1]}")
    if said["or_draw"]:
        return Pick(OwnMarketCode.DOUBLE_CHANCE, "home-draw")
    if said["draw"] or said["win"]:
        return Pick(MarketCode.RESULT, "draw" if said["draw"] else "home")
    return Pick(OwnMarketCode.BOTH_SCORE, (said["btts"] or "yes").lower())


def _line(text: str) -> float:
    written = text.rstrip(",").replace(",", ".")
    line = float(written) if re.fullmatch(r"[+-]?\d{1,3}(\.\d\d?)?", written) else None
    if line is None or abs(line) > LONGEST_LINE or line % 0.25:
        raise UserError("“{text}” is no line. Write one like 2.5, -1 or +0.25.", text=text[:20])
    return line + 0.0
