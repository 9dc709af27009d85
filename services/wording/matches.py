"""A match's forecast and its score, in words."""

from collections.abc import Iterable

from betting.prices.markets import Pick
from betting.words import N_
from services.matches import Match
from services.scores import Progress, Scoreline
from services.wording import numbers
from services.wording.formatting import Formatter, match
from services.wording.language import _, pgettext

REMARKS = {
    Progress.UNDER_WAY: N_("under way, with no score yet"),
    Progress.AWAITING_RESULT: N_("no result yet"),
    Progress.AWARDED: N_("awarded"),
    Progress.ABANDONED: N_("abandoned"),
}


def outlook(listed: Match) -> str:
    """Sum up the forecast of a match that has one."""
    event, forecast = listed.event, listed.forecast
    assert forecast
    if score := expected_score(listed):
        return score
    wins = {pick.selection: share for pick, share in listed.chances.items()}
    team, share = max((event.home, wins.get("home", 0)), (event.away, wins.get("away", 0)), key=lambda side: side[1])
    chance = numbers.percent(share, 0)
    if forecast.margins:
        margin = numbers.whole(abs(forecast.margins.mean))
        return _("{team} to win: {chance}, by {margin}", team=team, chance=chance, margin=margin)
    return _("{team} to win: {chance}", team=team, chance=chance)


def mean_score(listed: Match) -> tuple[str, str] | None:
    forecast, decimals = listed.forecast, listed.rules.score_decimals
    if not (forecast and forecast.margins and forecast.totals):
        return None
    margin, total = forecast.margins.mean, forecast.totals.mean
    return numbers.decimal((total + margin) / 2, decimals), numbers.decimal((total - margin) / 2, decimals)


def chances(listed: Match) -> dict[Pick, int]:
    """Return the chance of each way to end, in whole percent that sum to 100."""
    shares = listed.chances
    exact = {pick: 100 * share / sum(shares.values()) for pick, share in shares.items()}
    nearest_up = sorted(exact, key=lambda pick: -(exact[pick] % 1))[: 100 - sum(map(int, exact.values()))]
    return {pick: int(percent) + (pick in nearest_up) for pick, percent in exact.items()}


def sum_note(*markets: Iterable[float]) -> list[str]:
    """Say why, if the chances that are shown for some market do not sum to 100%."""
    is_off = any(sum(round(1000 * chance) for chance in market) != 1000 for market in markets)
    return [_("Each chance is estimated on its own, so they need not sum to 100%.")] * is_off


def expected_score(listed: Match) -> str:
    score = mean_score(listed)
    return _("Expected score {home} - {away}", home=score[0], away=score[1]) if score else ""


def teams_and_score(scoreline: Scoreline) -> str:
    event, score = scoreline.event, scoreline.score
    return f"{event.home} {score[0]}-{score[1]} {event.away}" if score else match(event)


def score_remark(scoreline: Scoreline, formatter: Formatter) -> str:
    if scoreline.seen_at:
        return _("live, as of {time}", time=formatter.time(scoreline.seen_at))
    return _(REMARKS[scoreline.progress]) if scoreline.progress in REMARKS else ""


def result_letter(scored: int, conceded: int) -> str:
    if scored == conceded:
        return pgettext("drawn", "D")
    return pgettext("won", "W") if scored > conceded else pgettext("lost", "L")


def score_notes(shown: Iterable[Scoreline]) -> list[str]:
    return [_("A cup tie's score is after 90 minutes.")] * any(each.leaves_out_extra_time for each in shown)
