"""The running bot, which every service works with."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from betting.bets.own_bets import Draft
from betting.errors import UserError
from betting.sport import Sport
from betting.tips.strategies import Strategy
from storage.db.database import Database


@dataclass(frozen=True, kw_only=True)
class BotContext:
    database: Database
    clock: Callable[[], datetime]
    sports: Sequence[Sport]
    zone: str = "Europe/London"  # a new chat's
    admins: Sequence[int] = ()
    invite: str = field(default="", repr=False)
    simulated: bool = False
    app_url: str = ""  # the Mini App's address, if one is served
    # By chat, after it has been asked for a value: the command that its next plain text completes, and until when.
    questions: dict[int, tuple[str, datetime]] = field(default_factory=dict)
    drafts: dict[int, Sequence[Draft]] = field(default_factory=dict)  # by chat: the bets that it is to choose among

    def runs(self, sport: str) -> bool:
        """Say whether the bot runs this sport. An empty name stands for any sport."""
        return not sport or any(running.name == sport for running in self.sports)

    def sport(self, name: str) -> Sport:
        for sport in self.sports:
            if sport.name == name:
                return sport
        raise UserError("This bot does not run {sport}.", sport=name)

    def sports_of(self, strategies: Collection[str]) -> list[Sport]:
        return [sport for sport in self.sports if any(name.startswith(f"{sport.name}/") for name in strategies)]

    @cached_property
    def match_sports(self) -> list[Sport]:
        """Return the sports that teams play, as opposed to pool games."""
        return [sport for sport in self.sports if sport.rules]

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        """Return every sport's public strategies, by their full names."""
        return {sport.full_name(strategy): strategy for sport in self.sports for strategy in sport.strategies}

    @cached_property
    def running(self) -> dict[str, Strategy]:
        """Return every sport's public strategies and its slim value, by their full names."""
        return {name: strategy for sport in self.sports for name, strategy in sport.running.items()}

    @cached_property
    def competitions(self) -> dict[str, str]:
        return {code: name for sport in self.sports for code, name in sport.competitions.items()}
