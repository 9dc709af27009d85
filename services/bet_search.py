"""Finding the matches that a typed bet is on. Where it may mean several bets, or is doubtful, all are returned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import Enum, auto
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple, NoReturn

from betting.bets.money import Money
from betting.bets.own_bets import Draft, LegTerms, Terms, can_all_win, under_rules
from betting.bets.wagers import JOINED, NO_EVENT
from betting.competitions.competition import competition_of
from betting.errors import UserError
from betting.events.events import Event, Team
from betting.prices.markets import MarketCode, OwnMarketCode, Pick, market_of
from betting.words import N_
from services import matches, search
from services.access import Caller
from storage.events import facts

LATELY = timedelta(days=7)  # a match is found for so long after it, unless its date is given
UNDER_WAY = timedelta(hours=3)  # after its start, unless it has a result
NEAR = 3  # days either way, within which a weekday and a time name one match
MOST_READINGS = 6

WHICH = N_("Which bet do you mean?")
UNSURE = N_("Is this the bet that you mean?")
ENDED = N_("That match has ended. Is it the one that you mean?")
OPPOSED = N_("Those picks cannot both win. Do you mean a double chance?")


class When(Enum):
    CURRENT = auto()  # the match that is under way, or else the next, or else the last
    NEXT = auto()
    LAST = auto()


@dataclass(frozen=True, slots=True)
class Moment:
    """What was typed of when a match is played, in the chat's time zone."""

    when: When = When.CURRENT
    game: int | None = None  # of a doubleheader
    days_ahead: int | None = None
    weekday: int | None = None
    date: tuple[int, int] | None = None  # the month and the day
    clock: time | None = None

    def fits(self, start: datetime, now: datetime) -> bool:
        ahead = (start.date() - now.date()).days
        return (
            self.days_ahead in (None, ahead)
            and self.weekday in (None, start.weekday())
            and self.date in (None, (start.month, start.day))
            and self.clock in (None, time(start.hour, start.minute))
        )

    @property
    def is_exact(self) -> bool:
        """Say whether the typed time leaves no doubt that a match which has ended is meant."""
        return self.when is When.LAST or any((self.game, self.date, self.clock, self.days_ahead is not None))


class TypedLeg(NamedTuple):
    pick: Pick  # as if the backed team were at home
    odds: float
    team: str = ""  # the backed one; with no name at all, the leg is on the match of the leg beside it
    match: tuple[str, ...] = ()  # both its teams, if they are named
    moment: Moment = Moment()
    is_either: bool = False  # the pick comes last, so of two teams it may be either's


class TypedBet(NamedTuple):
    """One way to read what was typed."""

    legs: tuple[TypedLeg, ...]
    stake: Money
    bookmaker: str = ""
    is_doubtful: bool = False


class _Found(NamedTuple):
    event: Event | None  # none for free text
    pick: Pick
    odds: float
    doubt: str = ""


class BetSearch:
    def __init__(self, caller: Caller, at: datetime | None = None) -> None:
        """Set up a search. `at` is when the bet was made, if that was before now."""
        self.names, self._caller, self._at = search.TeamNames(caller), caller, at or caller.now
        self._like = cache(partial(self.names.like, every_word=True))
        self._events = cache(self._read_events)

    def drafts(self, readings: Sequence[TypedBet]) -> tuple[list[Draft], str]:
        """Return the bets that may be meant, and the question to ask, which is empty if there is no doubt."""
        doubts: dict[Draft, str] = {}
        errors = []
        for reading in readings[: 4 * MOST_READINGS]:
            try:
                for legs in map(_consistent, self._bets(reading.legs)):
                    terms = tuple(LegTerms(leg.event.id if leg.event else NO_EVENT, leg.pick, leg.odds) for leg in legs)
                    doubt = next((leg.doubt for leg in legs if leg.doubt), UNSURE if reading.is_doubtful else "")
                    doubts.setdefault(Draft(Terms(terms, reading.bookmaker), reading.stake), doubt)
            except UserError as error:
                errors.append(error)
        if not doubts:
            raise errors[0]
        return list(doubts)[:MOST_READINGS], WHICH if len(doubts) > 1 else next(iter(doubts.values()))

    def _bets(self, legs: Sequence[TypedLeg]) -> list[list[_Found]]:
        """Return each way to give every leg its match."""
        first = next((leg for leg in legs if leg.team or leg.match), None)
        if first and not (legs[0].team or legs[0].match):  # as in "over 2.5 & arsenal"
            legs = [legs[0]._replace(team=first.team, match=first.match, moment=first.moment), *legs[1:]]
        bets: list[list[_Found]] = [[]]
        for leg in legs:
            longer = ([*bet, found] for bet in bets for found in self._legs(leg, bet[-1].event if bet else None))
            bets = list(islice(longer, MOST_READINGS))
        return bets

    def _legs(self, leg: TypedLeg, before: Event | None) -> Iterator[_Found]:
        if leg.pick.market == OwnMarketCode.FREE_TEXT:
            yield _Found(None, leg.pick, leg.odds)
            return
        for team, event, doubt in self._beside(leg, before) or self._matches(leg):
            pick = leg.pick if team[1] == event.home else leg.pick.turned()
            yield _Found(event, under_rules(pick, competition_of(event.competition).rules), leg.odds, doubt)

    def _beside(self, leg: TypedLeg, before: Event | None) -> list[tuple[Team, Event, str]]:
        """Return the match of the leg before, if this leg names no other."""
        if before is None or leg.moment != Moment() or (leg.match and leg.is_either):
            return []
        if any(self._like(name).isdisjoint(before.teams) for name in leg.match):
            return []
        teams = [team for team in before.teams if team in self._like(leg.team)] if leg.team else before.teams[:1]
        exact = [team for team in teams if team[1].casefold() == leg.team.casefold()]
        return [(team, before, "") for team in exact or teams]

    def _matches(self, leg: TypedLeg) -> list[tuple[Team, Event, str]]:
        found = [
            (team, event, ENDED if self._is_over(event) and not leg.moment.is_exact else "")
            for teams, opponents in self._teams(leg)
            for team in sorted(teams)
            for event in self._meant(team, opponents, leg.moment)
        ]
        if not found:
            raise UserError(
                "I have no such match for “{team}”, coming or in the last {days} days. /today lists what is coming.",
                team=(" – ".join(leg.match) or leg.team)[:60],
                days=LATELY.days,
            )
        return found

    def _teams(self, leg: TypedLeg) -> list[tuple[set[Team], set[Team]]]:
        """Return who may be backed, each time with who they are to play, if that is said."""
        if leg.match:
            one, other = (self._like(name) or self._refuse(name) for name in leg.match)
            backed = one | other if leg.is_either else self._like(leg.team) or self._refuse(leg.team)
            return [(one & backed, other), (other & backed, one)]
        if not leg.team:
            raise UserError("Name a team too, like /bet arsenal over 2.5 1.90 80.")
        if teams := self._like(leg.team):
            return [(teams, set())]
        for first, second in search.halves(leg.team) if not {",", "&"} & set(leg.team) else ():
            if min(len(first), len(second)) >= search.SHORTEST_NAME and self._like(first) and self._like(second):
                pair = self._like(first), self._like(second)
                return [pair, pair[::-1]] if leg.is_either else [pair]
        return self._refuse(leg.team)

    def _refuse(self, name: str) -> NoReturn:
        words = name.split()
        for length in reversed(range(1, min(len(words), search.MOST_WORDS))):
            for team, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
                if len("".join(team)) >= search.SHORTEST_NAME and self._like(" ".join(team)):
                    raise UserError("I do not understand “{text}”.", text=" ".join(rest)[:40])
        raise search.not_covered(self._caller, self.names, name)

    def _meant(self, team: Team, opponents: set[Team], moment: Moment) -> list[Event]:
        """Return the team's match, or both games of a doubleheader until the first has ended."""
        local, at = self._caller.preferences.local, self._at
        events = [
            event
            for event in self._events(team, timedelta(days=360) if moment.date else LATELY)
            if (not opponents or opponents.intersection(event.teams) - {team})
            and moment.fits(local(event.start), local(at))
        ]
        if moment.clock and not moment.date:
            near = [each for each in events if abs((local(each.start).date() - local(at).date()).days) <= NEAR]
            events = near or events
        last = next((event for event in reversed(events) if event.start <= at), None)
        coming = next((event for event in events if event.start > at), None)
        current = last if last and not self._is_over(last) else coming or last
        if not (event := {When.CURRENT: current, When.NEXT: coming, When.LAST: last}[moment.when]):
            return []
        that_day = [each for each in events if matches.is_with(each, event)]
        if moment.game and len(that_day) < 2:
            raise UserError(
                "I have only one game of theirs that day. Send the bet again without “game {game}”.", game=moment.game
            )
        if moment.game:
            return [that_day[moment.game - 1]]
        return that_day if moment.when is When.CURRENT and not any(each.ended for each in that_day) else [event]

    def _is_over(self, event: Event) -> bool:
        return self._at - event.start >= UNDER_WAY or (event.ended and self._at == self._caller.now)

    def _read_events(self, team: Team, back: timedelta) -> list[Event]:
        with self._caller.read() as session:
            events = facts.of_team(session, team, (self._at - back).date(), self._caller.now)
        return [event for event in events if event.start >= self._at - back and not event.called_off]


def _consistent(legs: list[_Found]) -> list[_Found]:
    """Return a bet that can win. Two results of one match are offered as a double chance, and other clashes refused."""
    for event in {leg.event.id: leg.event for leg in legs if leg.event}.values():
        picks = [leg.pick for leg in legs if leg.event and leg.event.id == event.id]
        if can_all_win(picks, competition_of(event.competition).rules):
            continue
        results = {pick.selection for pick in picks if pick.market == MarketCode.RESULT}
        if len(results) == len(legs) == 2 and legs[0].odds == JOINED:
            either = "-".join(name for name in market_of(MarketCode.RESULT).selections if name in results)
            return [_Found(event, Pick(OwnMarketCode.DOUBLE_CHANCE, either), legs[1].odds, OPPOSED)]
        raise UserError("Your picks in {home} v {away} repeat or oppose each other.", home=event.home, away=event.away)
    shared = [(one, two) for one, two in pairwise(legs) if one.odds == JOINED]
    if len(shared) < len(legs) - 1 and any(not one.event or one.event != two.event for one, two in shared):
        raise UserError("Give the odds after every leg, or else only once for the whole bet.")
    return legs
