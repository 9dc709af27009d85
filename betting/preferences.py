"""A chat's own choices. The field names are the stored format."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from betting.bets.money import Money
from betting.bets.staking import Staking
from betting.bets.wagers import FixedOddsWager, Wager

DEFAULT_BUDGET: Money = 124_00


class Preferences(Struct, frozen=True):
    zone: str = "Europe/London"
    digest: time | None = time(9)
    quiet: tuple[time, time] | None = (time(23), time(8))
    muted: tuple[str, ...] = ()  # competitions that the chat wants no tips from
    bookmakers: tuple[str, ...] = ()  # none named means all
    # This and the next two choose among the value tips, and no others.
    min_edge: float = 0.0  # 0 means the public record's, and less than that adds slim value
    odds_range: tuple[float, float] | None = None  # both ends included
    hours_before: int | None = None  # a value tip comes no sooner than this before its start
    staking: Staking = Staking()
    budget: Money = DEFAULT_BUDGET  # for a pool system
    extra_rounds: bool = False  # pool rounds on other days than Saturday
    jackpots_only: bool = False  # of those rounds, only the ones with a jackpot
    reduced: bool = False  # its systems are reduced ones, and not one coupon
    odds_format: str = "decimal"
    language: str = "en"
    real_bankroll: Money | None = None  # stakes are advised from it, and the play money knows nothing of it

    def local(self, instant: datetime) -> datetime:
        return instant.astimezone(ZoneInfo(self.zone))

    def advised_stake(self, wager: Wager) -> Money | None:
        """Return what to stake from the real bankroll. Nothing is advised on a bet that is not value."""
        return self.staking.advised(wager, self.real_bankroll) if self.real_bankroll and wager.value else None

    def accepts(self, offer: Wager, now: datetime) -> bool:
        """Say whether an offer passes the chat's filters for value tips. Odds and edge count as shown, so rounded."""
        if not (isinstance(offer, FixedOddsWager) and offer.value):
            return True
        odds, from_ = round(offer.odds, 2), self.accepts_from(offer.start)
        lowest, highest = self.odds_range or (odds, odds)
        return lowest <= odds <= highest and round(offer.edge, 3) >= self.min_edge and (from_ is None or from_ <= now)

    def accepts_from(self, start: datetime) -> datetime | None:
        """Return when a value tip with this start comes within `hours_before`, or None if that is not set."""
        return None if self.hours_before is None else start - timedelta(hours=self.hours_before)

    def is_quiet(self, now: datetime) -> bool:
        if self.quiet is None:
            return False
        (start, end), clock = self.quiet, self.local(now).time()
        return start <= clock < end if start <= end else clock >= start or clock < end

    def next_digest(self, after: datetime) -> datetime | None:
        """Return when the next digest is due. There is one on each local day, also when the clocks change."""
        if self.digest is None:
            return None
        today = self.local(after).date()
        days = (datetime.combine(today + timedelta(n), self.digest, ZoneInfo(self.zone)) for n in range(3))
        return next(due for due in (day.astimezone(UTC) for day in days) if due > after)
