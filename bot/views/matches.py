"""One match: our probabilities, the teams' form, fair odds and the prices."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

from betting.bets.wagers import FixedOddsWager
from betting.events.events import Event
from betting.prices.markets import market_of
from betting.prices.odds import break_even
from betting.prices.offers import STALE
from bot.core.replies import Bold, Paragraph
from bot.views.scores import form_lines
from services.match_cards import Preview
from services.matches import Match
from services.wording import numbers
from services.wording.formatting import Formatter, competition, match, selection
from services.wording.language import _
from services.wording.matches import chances, expected_score, outlook, sum_note
from services.wording.strategies import delay_lines

MOST_BOOKMAKERS = 5  # on a match's card; a country can have twenty


def card(shown: Preview, formatter: Formatter) -> list[Paragraph]:
    """Describe a match that has not begun."""
    listed, event, singles = shown.match, shown.event, shown.best
    title = [Bold(match(event)), f"{competition(event.competition)} · {formatter.moment(event.start)}"]
    form = [form_lines(shown.form)] * any(each.scores for each in shown.form)
    if event.called_off:
        return [title, [_("The match is postponed, so there is no bet.")]]
    if listed.forecast is None:
        return [title, *form, delay_lines(shown.delays) or [_("There is no forecast yet.")]]
    title.append(outlook(listed))
    if both := listed.forecast.both_score:
        title.append(_fair(_("Both teams to score"), both, formatter))
    said: list[Paragraph] = [title, *form]
    if not singles:
        fair = [_fair(selection(pick, event), share, formatter) for pick, share in listed.chances.items()]
        fair += sum_note(listed.chances.values()) if fair else []
        if formatter.preferences.bookmakers:
            return [*said, fair, [_("We have no price from your bookmakers yet. /settings bookmakers has others.")]]
        return [*said, fair, [_("No price is to be had yet, so there is no bet.")]]
    said += [[line for wager in its for line in _priced(wager, event, formatter)] for its in by_market(singles)]
    brief = replace(shown, offers=dict(islice(shown.offers.items(), MOST_BOOKMAKERS)))
    if len(brief.offers) > 1:
        said.append(_at_each_bookmaker(brief, formatter))
    whole = (its for its in by_market(singles) if len(its) == len(market_of(its[0].legs[0].pick.market).selections))
    notes = [*sum_note(*([wager.chance for wager in its] for its in whole)), *_read_at(brief, formatter)]
    return [*said, [*notes, _("If you have bet on one, tap it to record the bet.")]]


def all_prices(shown: Preview, formatter: Formatter) -> list[Paragraph]:
    """List the prices on who wins at every one of the chat's bookmakers."""
    listed = [Bold(match(shown.event)), *_at_each_bookmaker(shown, formatter)]
    return [listed, _read_at(replace(shown, best=[]), formatter)]


def _at_each_bookmaker(shown: Preview, formatter: Formatter) -> list[str]:
    picks = " · ".join(selection(offer.pick, shown.event) for offer in next(iter(shown.offers.values())))
    prices = (f"{name}: {' · '.join(formatter.odds(each.odds) for each in its)}" for name, its in shown.offers.items())
    return [_("At your bookmakers ({picks}):", picks=picks), *prices]


def _read_at(shown: Preview, formatter: Formatter) -> list[str]:
    """Say when the prices were last read, the newest first, and whose they are if the times differ."""
    seen = [(wager.priced_at, wager.bookmaker) for wager in shown.best]
    seen += [(its[0].seen_at, name) for name, its in shown.offers.items()]
    minutes = defaultdict(set)
    for at, bookmaker in sorted(seen, reverse=True):
        minutes[at.replace(second=0, microsecond=0)].add(bookmaker)
    said = []
    for at, bookmakers in minutes.items():
        whose = f"{', '.join(sorted(bookmakers))}: " if len(minutes) > 1 else ""
        if formatter.now - at > STALE:
            said.append(whose + _("Prices from {moment}, so check them.", moment=formatter.moment(at)))
        else:
            said.append(whose + _("Prices from {moment}.", moment=formatter.moment(at)))
    return said


def by_market(singles: Sequence[FixedOddsWager]) -> list[list[FixedOddsWager]]:
    return [list(its) for _market, its in groupby(singles, key=lambda wager: wager.legs[0].pick.market)]


def preview(listed: Match, formatter: Formatter) -> list[str]:
    """Describe a followed team's next match."""
    event = listed.event
    title = Bold(f"📣 {match(event)} · {competition(event.competition)} · {formatter.moment(event.start)}")
    if event.called_off or listed.forecast is None:
        return [title, _("The match is postponed.") if event.called_off else _("There is no forecast yet.")]
    each = (f"{selection(pick, event)} {numbers.percent(whole / 100, 0)}" for pick, whole in chances(listed).items())
    return [title, " · ".join(each), *filter(None, [expected_score(listed)])]


def _fair(name: str, chance: float, formatter: Formatter) -> str:
    odds = formatter.least_odds(break_even(chance))
    return _("{selection} {chance} · fair odds {odds}", selection=name, chance=numbers.percent(chance), odds=odds)


def _priced(wager: FixedOddsWager, event: Event, formatter: Formatter) -> list[str]:
    (leg,) = wager.legs
    odds, edge = formatter.odds(leg.odds), numbers.percent(wager.edge, sign=True)
    best = _("best {odds}, {bookmaker} · expected {edge}", odds=odds, bookmaker=wager.bookmaker, edge=edge)
    return ["⭐ " * wager.value + _fair(selection(leg.pick, event), wager.chance, formatter), f"   {best}"]
