"""Kambi's two answers: a league's list, and a match's own page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from betting.competitions.competition import Competition
from betting.errors import Unreadable
from betting.events.listings import Listing
from betting.events.reports import ParsedBatch
from betting.prices.bookmakers import bookmaker
from betting.prices.markets import MarketCode
from sources.feeds.kambi.offers import books
from sources.feeds.kambi.sports import NAME, SportFormat
from sources.formats.lenient_json import Node


class OtherLeague(Unreadable):
    """The list has matches, but none of the league that was asked for."""


@dataclass(frozen=True, slots=True)
class Parser:
    """A parser of one bookmaker's answers about one competition.

    What it leaves out is counted in the `ParsedBatch` that it is given. A match in play has no books.
    """

    sport: SportFormat
    competition: Competition
    bookmaker: str

    def league(self, body: bytes, reading: ParsedBatch) -> list[Listing]:
        """Return the matches in a league's list, or raise Unreadable."""
        listed = Node.parse(body, reading, self.competition.code)["events"].required_items("events")
        rows = [row for row in listed if not _is_season_bet(row["event"])]
        own = [row for row in rows if self._is_of_league(row["event"])]
        if rows and not own:
            raise OtherLeague("it holds only matches of another league")
        criteria = {market: self.sport.criteria[market] for market in self.sport.listed}
        matches = []
        for row in rows:
            if not self._is_of_league(row["event"]):
                row.skip("matches of another league")
            elif match := self._match(row["event"], row["betOffers"].items(), criteria):
                matches.append(match)
            else:
                row.skip("matches with no id, teams or start")
        if own and not matches:
            raise Unreadable("no match in the list can be read")
        return matches

    def match(self, body: bytes, number: str, reading: ParsedBatch) -> Listing:
        """Return the match on a match's own page, or raise Unreadable."""
        page = Node.parse(body, reading, f"match {number}")
        event, offers = page["events"].first(), page["betOffers"]
        match = self._match(event, offers.items(), self.sport.criteria)
        if match is None or match.key != number or not offers.is_list:
            raise Unreadable(f"it is not the page of match {number}")
        return match

    def _is_of_league(self, event: Node) -> bool:
        """Say whether a match is in this league.

        Leagues share names, and video games borrow the clubs', so only the path tells.
        """
        path = "/".join(step["termKey"].text() for step in event["path"].items())
        return path in ("", self.competition.ids[NAME])

    def _match(self, event: Node, offers: Sequence[Node], criteria: Mapping[MarketCode, str]) -> Listing | None:
        home, away, start = event["homeName"].text(), event["awayName"].text(), event["start"].instant()
        if not (event["id"].whole() and home and away and home != away and start):
            return None
        offers = offers if event["state"].word() == "not_started" else []
        priced = books(offers, criteria, self.bookmaker, home, away)
        if self.sport.is_abbreviated:
            home, away = _in_full(event["englishName"].text().split(" - "), (home, away))
        key, page = str(event["id"].whole()), bookmaker(self.bookmaker).kambi_page
        links = ((self.bookmaker, page + key),) if page else ()
        return Listing(key, self.competition.code, home, away, start, books=priced, links=links)


def _in_full(english: Sequence[str], short: Sequence[str]) -> Sequence[str]:
    """Return the English names if they end as the short ones do, which shows that they are in the same order."""
    endings = [[name.rpartition(" ")[2] for name in names] for names in (english, short)]
    return english if endings[0] == endings[1] else short


def _is_season_bet(event: Node) -> bool:
    return bool(event["id"]) and not event["awayName"] and "match" not in (tag.word() for tag in event["tags"].items())
