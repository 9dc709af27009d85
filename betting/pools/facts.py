"""What is known of a round: its card, how the money lies, how it ended, and what a model expects."""

from datetime import date, datetime
from typing import NamedTuple

from msgspec import Struct, field

from betting.bets.money import Money
from betting.events.facts import Fact, Role
from betting.forecasts.forecasts import Forecast

Chances = dict[int, float]  # of winning one race, by start number
SINGLE_RACE = "vinnare"  # ATG's win pool. A race on its own is stored as a round of this game, with one leg


class StartRecord(Struct, frozen=True, array_like=True, gc=False):
    """A horse's starts in one year, or in its life."""

    starts: int = 0
    wins: int = 0
    seconds: int = 0
    thirds: int = 0
    earnings: int = 0  # kronor
    best: float | None = None  # seconds a kilometre, as if from behind the gate over the middle distance


class Career(Struct, frozen=True, array_like=True):
    """A horse's career as it stood before the race."""

    life: StartRecord = StartRecord()
    this_year: StartRecord = StartRecord()
    last_year: StartRecord = StartRecord()
    points: int = 0  # ATG's start points, from the last five starts
    recent_odds: float | None = None  # the mean of those starts'


class Starter(Struct, frozen=True, array_like=True):
    number: int
    name: str
    horse: str = ""  # ATG's id, or the name where it has none; likewise for people
    driver: str = ""
    trainer: str = ""
    post: int = 0  # as drawn, among those that start from the same distance
    handicap: int = 0  # metres behind the front line
    age: int = 0
    sex: str = ""
    at_home: bool = False
    imported: bool = False
    barefoot: tuple[bool, bool] = (False, False)  # in front, and behind
    shoes_changed: bool = False
    american_sulky: bool = False
    sulky_changed: bool = False
    career: Career | None = None
    scratched: bool = False
    driver_name: str = ""
    trainer_name: str = ""
    shoes_reported: bool = False  # until then, `barefoot` says nothing
    sulky_reported: bool = False
    record: float | None = None  # its best time as ATG prints it, in seconds a kilometre
    record_code: str = ""  # how that was set, such as "aM" for behind the gate over the middle distance


class Race(Struct, frozen=True, omit_defaults=True):
    id: str
    starters: tuple[Starter, ...]
    track: str = ""
    country: str = "SE"
    sport: str = "trot"  # or "monté" or "gallop"
    distance: int = 0
    volte: bool = False  # a standing start, and not one behind the gate
    prize: int = 0  # the winner's
    start: datetime | None = None  # as scheduled
    name: str = ""  # if it has one. A race of a series names its class here, as in "STL Klass I"
    terms: str = ""  # which horses may start, in ATG's words: "3-åriga och äldre 75.001 - 700.000 kr"

    @property
    def runners(self) -> list[Starter]:
        return [starter for starter in self.starters if not starter.scratched]

    @property
    def scratched(self) -> set[int]:
        return {starter.number for starter in self.starters if starter.scratched}

    def name_of(self, number: int) -> str:
        return next((starter.name for starter in self.starters if starter.number == number), "")


class Card(Fact, frozen=True):
    kind = "card"
    role = Role.PRE_MATCH

    races: tuple[Race, ...]  # in the order of the legs

    @property
    def venue(self) -> str:
        return " & ".join(dict.fromkeys(race.track for race in self.races))


class Shares(Fact, frozen=True):
    """The share of a pool's stakes that lies on each horse."""

    kind = "shares"
    role = Role.PRICE

    legs: tuple[dict[int, int], ...]  # hundredths of a per cent, by start number
    turnover: Money = 0
    jackpot: Money = 0
    final: bool = False
    trends: tuple[dict[int, int], ...] = ()  # how each share has moved, by ATG's word and in the same unit
    odds: tuple[dict[int, float], ...] = ()  # the win pools' at the time, for the horses that have a price yet

    def among(self, leg: int, race: Race) -> Chances | None:
        """Return the runners' shares, summing to 1, or None while nobody has bet on the leg, which counts from 0."""
        stakes = {runner.number: self.legs[leg].get(runner.number, 0) for runner in race.runners}
        return normalised({number: max(stake, 5) for number, stake in stakes.items()}) if any(stakes.values()) else None


class ClosingShares(Fact, frozen=True):
    kind = "closing-shares"
    role = Role.CLOSING

    shares: Shares

    def as_price(self) -> Shares:
        return self.shares


class Run(Struct, frozen=True, array_like=True, gc=False):
    """One horse's result in a race."""

    number: int
    place: int | None = None  # None if it was disqualified, pulled up, or unplaced where no order is given
    time: float | None = None  # seconds a kilometre
    galloped: bool = False
    odds: float | None = None  # the win pool's last


class Finish(Struct, frozen=True, omit_defaults=True):
    winners: tuple[int, ...]  # those that were paid, whatever was amended later; none if the race was cancelled
    runs: tuple[Run, ...] = ()
    scratched: tuple[int, ...] = ()
    reserve_order: tuple[int, ...] = ()


class RoundResult(Fact, frozen=True):
    kind = "round-result"
    role = Role.RESULT

    legs: tuple[Finish, ...]  # none if the round was cancelled
    dividends: dict[int, Money]  # for one row, by legs right; 0 where the tier was carried over


class LastOdds(Fact, frozen=True):
    """The win odds just before a single race whose result is not held. They count as known once it has been run."""

    kind = "last-odds"
    role = Role.RESULT

    odds: dict[int, float]  # by start number

    @property
    def finish(self) -> Finish:
        return Finish((), tuple(Run(number, odds=odds) for number, odds in self.odds.items()))


class PastStart(NamedTuple):
    """One line of a horse's recent form."""

    day: date
    track: str
    distance: int  # with any handicap
    volte: bool
    has_result: bool  # if not, the odds are all that is known of how it went
    place: int | None  # this and the rest are as in `Run`
    time: float | None
    galloped: bool
    odds: float | None


class Progress(Fact, frozen=True):
    """The state of a round that is being run. It settles nothing, and no model learns from it."""

    kind = "round-progress"
    role = Role.PRE_MATCH

    legs: tuple[Finish, ...]  # from the first, as far as they have been run
    coupons_left: int | None = None  # all right so far, in the whole pool
    value: Money | None = None  # the top tier's money over those
    if_wins: dict[int, Money] = field(default_factory=dict)  # what that becomes, by start number in the next leg


class RoundForecast(Forecast, frozen=True):
    kind = "round"

    legs: tuple[Chances, ...]

    def among(self, leg: int, race: Race) -> Chances:
        """Return a leg's chances without any horse that has been scratched since the forecast was made."""
        return normalised({number: chance for number, chance in self.legs[leg].items() if number not in race.scratched})


def normalised(weights: Chances) -> Chances:
    total = sum(weights.values())
    return {number: weight / total for number, weight in weights.items()}
