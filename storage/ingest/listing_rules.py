"""How far a feed's listing is believed, beside what is stored of its match."""

from dataclasses import replace
from datetime import datetime, timedelta

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.events.facts import Schedule, Score
from betting.events.listings import Listing, Status
from betting.events.reports import EventReport, SourceRank
from betting.prices.quotes import Prices

SAME_MATCH = timedelta(hours=3)  # a start this near is the stored one, though it falls on another day


def believed(report: EventReport, event: Event, now: datetime) -> EventReport:
    """Return a feed's report without what it cannot know better than what is stored."""
    assert report.listing
    said, status = event.schedule_of(report.origin), report.listing.status
    if status is Status.CALLED_OFF and said and said.day != report.day:  # its old day can go on listing it
        return replace(report, facts=[])
    if (
        event.confirmed
        and event.start <= now
        and report.rank is SourceRank.SECONDARY
        and status is not Status.ABANDONED
    ):
        was_abandoned = any(
            version.origin == report.origin and version.fact.abandoned for version in event.versions(Score)
        )
        return report if was_abandoned else replace(report, facts=[])
    moves_it = report.schedule and report.day != event.day and report.precedence >= event.versions(Schedule)[-1].rank
    if takes_prices(report.listing, event, now) or (moves_it and now < report.listing.start):
        return report
    return replace(report, facts=[(fact, at) for fact, at in report.facts if not isinstance(fact, Prices)])


def takes_prices(listing: Listing, event: Event, now: datetime) -> bool:
    """Say whether a listing's prices are to be stored.

    Neither the feed nor we may have seen the match start. And where the two disagree on its day, one is out of date.
    """
    if not now < listing.start or not now < event.start:
        return False
    return (
        abs(listing.start - event.start) <= SAME_MATCH
        or competition_of(event.competition).day_of(listing.start) == event.day
    )
