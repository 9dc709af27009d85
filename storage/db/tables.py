"""The schema. A change here needs a migration (`make migration`). JSON columns hold `betting/` records."""

from datetime import date, datetime
from typing import Any

from pydantic.alias_generators import to_snake
from sqlalchemy import Index, text
from sqlalchemy.orm import declared_attr
from sqlmodel import Field, SQLModel


class Row(SQLModel):
    """The base of all tables. A table is named after its class: `OwnBetRow` is `own_bet`."""

    @declared_attr.directive
    def __tablename__(cls) -> Any:
        return to_snake(cls.__name__.removesuffix("Row"))


class NumberedRow(Row):
    id: int = Field(default=None, primary_key=True)


class EventRow(NumberedRow, table=True):
    """An event's identity. All that can change about it is a fact."""

    __table_args__ = (Index("event_days", "sport", "last_day"), Index("event_key", "sport", "key"))

    sport: str
    key: str  # the id that its source of record has for it
    competition: str
    home: str
    away: str
    first_day: date  # the span of the days that it has been scheduled for
    last_day: date
    ended: bool = False
    merged_into: int | None = None  # it has proved to be that event, and has no facts of its own
    feed_keys: str = Field(default="{}", sa_column_kwargs={"server_default": "{}"})  # the other sources' ids for it


class FactRow(NumberedRow, table=True):
    __table_args__ = (Index("fact_newest", "sport", "role"), Index("fact_known", "sport", "role", "known_at"))

    event_id: int = Field(foreign_key="event.id", index=True)
    sport: str
    kind: str
    role: str
    origin: str
    rank: int
    dated: datetime  # the instant that the source gave or implied; a correction keeps it
    known_at: datetime
    body: str


class HorseStartRow(Row, table=True):
    """A `PastStart`. It repeats what the facts of a race say, so that a horse's starts are quick to find."""

    horse: str = Field(primary_key=True)
    day: date = Field(primary_key=True)
    race: str = Field(primary_key=True)
    track: str
    distance: int
    volte: bool
    has_result: bool
    place: int | None
    time: float | None
    galloped: bool
    odds: float | None


class QuoteRow(NumberedRow, table=True):
    """One feed's current quotes for one event."""

    __table_args__ = (Index("quote_once", "event_id", "origin", unique=True),)

    event_id: int = Field(foreign_key="event.id")
    origin: str
    rank: int
    shelf_life: int | None  # seconds
    polled: bool
    known_at: datetime
    seen_at: datetime
    body: str
    has_history: bool


class QuoteChangeRow(NumberedRow, table=True):
    """One step in the history of a feed's quotes. It holds only the books that changed."""

    quote_id: int = Field(foreign_key="quote.id", index=True)
    known_at: datetime
    seen_at: datetime  # for the last time, before the next change
    body: str


class LinkRow(Row, table=True):
    """The bookmakers' pages for one event, as one feed gives them."""

    event_id: int = Field(foreign_key="event.id", primary_key=True)
    origin: str = Field(primary_key=True)
    body: str


class ChangedEventRow(NumberedRow, table=True):
    __table_args__ = ({"sqlite_autoincrement": True},)  # marks are cleared by their ids, so none may come again

    sport: str
    event_id: int = Field(foreign_key="event.id")
    at: datetime


class AliasRow(Row, table=True):
    """A spelling that the operator has added, or that a fixture has taught."""

    namespace: str = Field(primary_key=True)
    source: str = Field(primary_key=True)  # empty for the operator's, which hold for every source
    name: str = Field(primary_key=True)
    team: str
    learnt_at: datetime | None = None
    undone: bool = False  # the operator says that it is wrong


class UnknownNameRow(Row, table=True):
    namespace: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    origin: str
    team: str | None = None  # whose place it has taken in a match, though it does not resemble that team
    event_id: int | None = None  # that match


class PageRow(Row, table=True):
    """How the reading of one address stands."""

    __table_args__ = (Index("page_read", "sport", "source", "read_at"),)

    sport: str = Field(primary_key=True)
    url: str = Field(primary_key=True)
    source: str
    read_at: datetime | None = None
    etag: str = ""
    modified: str = ""
    failures: int = 0
    retry_at: datetime | None = None
    error: str = ""


class StateRow(Row, table=True):
    """A value of `storage.db.state`."""

    __tablename__ = "mark"

    name: str = Field(primary_key=True)
    value: str


class JobRow(Row, table=True):
    name: str = Field(primary_key=True)
    sport: str = Field(primary_key=True)  # empty for a job that serves all sports
    inputs: str = ""  # what the last good run had to work on
    succeeded_at: datetime | None = None
    next_at: datetime | None = None  # due by then, whatever its inputs
    requests: int = Field(default=0, sa_column_kwargs={"server_default": "0"})  # that no run has yet answered
    failures: int = 0
    summary: str = ""  # what the last run that had work did
    error: str = ""  # what went wrong in the last run


class ForecastRow(Row, table=True):
    """A model's newest forecast of an event, for the bot to read."""

    event_id: int = Field(foreign_key="event.id", primary_key=True)
    model: str = Field(primary_key=True)
    kind: str  # empty if the model was asked, and had nothing to say
    body: str
    basis: datetime | None  # the event's last change that it knew of


class SampleRow(NumberedRow, table=True):
    """An offer that came near value, from which the edge is learnt."""

    __table_args__ = (Index("sample_once", "event_id", "slot", unique=True), Index("sample_start", "sport", "start"))

    event_id: int = Field(foreign_key="event.id")
    slot: str
    sport: str
    start: datetime
    body: str
    clv: float | None = None  # none until it has an independent close


class WagerRow(NumberedRow, table=True):
    """Terms that a tip and any number of bets share, and so are settled once."""

    sport: str
    digest: str = Field(unique=True)
    start: datetime = Field(index=True)
    body: str
    outcome: str | None = None
    owing: bool = False  # the outcome is newer than some of its bets' payouts


class LegRow(Row, table=True):
    event_id: int = Field(foreign_key="event.id", primary_key=True)
    wager_id: int = Field(foreign_key="wager.id", primary_key=True, index=True)


class AlertRow(Row, table=True):
    """An alert that the holders of a wager have had, such as of a scratching."""

    wager_id: int = Field(foreign_key="wager.id", primary_key=True)
    key: str = Field(primary_key=True)


class TipRow(NumberedRow, table=True):
    """A published tip. Triggers refuse any change or deletion. A tip outside the public record has a negative id."""

    strategy: str = Field(index=True)
    wager_id: int = Field(foreign_key="wager.id", index=True)


class JournalRow(NumberedRow, table=True):
    """An entry in the journal of tips. Triggers refuse any change or deletion."""

    __table_args__ = (Index("journal_of_tip", "tip_id", "kind"), Index("journal_when", "kind", "at"))

    at: datetime
    tip_id: int = Field(foreign_key="tip.id")
    kind: str
    body: str


class ChainRow(NumberedRow, table=True):
    """A line of the public record. Triggers refuse any change or deletion."""

    journal_id: int | None = Field(foreign_key="journal.id", index=True)  # none for a gap
    line: str


class OpenTipRow(Row, table=True):
    tip_id: int = Field(foreign_key="tip.id", primary_key=True)
    revision: int
    body: str


class ChatRow(Row, table=True):
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})  # Telegram's
    topic: int | None = None  # the forum topic that pushed messages go to
    subscribed: bool = True
    preferences: str
    digest_at: datetime | None = Field(default=None, index=True)


class FollowRow(Row, table=True):
    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    strategy: str = Field(primary_key=True, index=True)


class TeamFollowRow(Row, table=True):
    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    sport: str = Field(primary_key=True)
    team: str = Field(primary_key=True, index=True)
    since: datetime


class TeamNewsRow(Row, table=True):
    """A mark that this news of a followed team's match has been put in the chat's outbox."""

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    event_id: int = Field(primary_key=True, index=True)
    subject: str = Field(primary_key=True)
    at: datetime


class DeliveryRow(Row, table=True):
    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    tip_id: int = Field(foreign_key="tip.id", primary_key=True, index=True)
    told_at: datetime
    wager_id: int | None = Field(foreign_key="wager.id", index=True)
    message_id: int | None
    gone: bool
    start: datetime | None = None  # as of the message's last edit
    picks: str | None = None  # on the first tip in a message of picks: all that it lists
    said: str | None = None  # of a value tip: what its message shows, and what the chat has heard before


class BankrollRow(NumberedRow, table=True):
    """A chat's play bankroll. Its newest is its current one."""

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", index=True)
    opened_at: datetime
    opening: int = Field(sa_column_kwargs={"server_default": "1000000"})  # the amount


class BetRow(NumberedRow, table=True):
    __table_args__ = (
        Index("bet_once", "bankroll_id", "wager_id", unique=True, sqlite_where=text("payout IS NULL")),
        Index("bet_open", "payout", "told_at"),
        Index("bet_held", "bankroll_id", "payout", "told_at"),  # or each chat's open bets are sought among everyone's
    )

    bankroll_id: int = Field(foreign_key="bankroll.id", ondelete="CASCADE")
    wager_id: int = Field(foreign_key="wager.id", index=True)
    tip_id: int | None = Field(default=None, foreign_key="tip.id")  # none for a pick of release 0.1.0's /match
    strategy: str
    stake: int
    placed_at: datetime
    told_at: datetime | None = None
    payout: int | None = None  # the sum of the ledger's payments on it; none while it is open
    reported: int | None = None  # the payout that the chat last heard of


class OwnBetRow(NumberedRow, table=True):
    """A bet that a chat has made itself. It is in no bankroll, and can be corrected or undone."""

    __table_args__ = ({"sqlite_autoincrement": True},)  # an old Undo button must find no other bet

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", index=True)
    wager_id: int = Field(foreign_key="wager.id", index=True)
    bookmaker: str  # one that we do not know, which stays out of a wager that others may share
    stake: int
    placed_at: datetime  # when it was recorded
    profit: int | None = Field(default=None, index=True)  # none while it is open
    reported: int | None = None  # the profit that the chat last heard of
    by_hand: str | None = None  # its holder's word on how it ended
    undone_at: datetime | None = None  # it is then out of the book, until it is put back
    message_id: int | None = None  # in which it was typed, or sent in a file
    remind_at: datetime | None = Field(default=None, index=True)
    shares: int | None = None  # into which an admin has divided a system


class SystemShareRow(NumberedRow, table=True):
    """A member's shares in his group's system. They stay, nameless, if he is erased, so the others' are unchanged."""

    own_bet_id: int = Field(foreign_key="own_bet.id", ondelete="CASCADE", index=True)
    user_id: int | None
    name: str = ""
    shares: int = 0
    cost: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    paid: int = Field(default=0, sa_column_kwargs={"server_default": "0"})


class SystemDraftRow(Row, table=True):
    """One player's choices for a round, and the system that he was last shown."""

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    event_id: int = Field(primary_key=True)
    user_id: int = Field(primary_key=True)
    start: datetime = Field(default=None, index=True)
    draft: str = ""
    basis: str = ""
    digest: str = ""
    system: str = ""
    built_for: str = Field(default="", sa_column_kwargs={"server_default": ""})  # the draft that gave that system


class SavedSystemRow(NumberedRow, table=True):
    """A version of a chat's system for a round. Its rows are its wager's."""

    __table_args__ = (Index("saved_once", "chat_id", "coupons", unique=True),)

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE")
    wager_id: int = Field(foreign_key="wager.id", index=True)
    coupons: str  # a digest of them
    version: int
    name: str = ""  # the player's own


class RoundMessageRow(Row, table=True):
    """The message that is edited after each leg."""

    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    event_id: int = Field(primary_key=True)
    message_id: int | None
    shown: str


class AppTokenRow(Row, table=True):
    """A secret that lets its holder into the app for a time. Only its hash is kept."""

    digest: str = Field(primary_key=True)
    chat_id: int = Field(foreign_key="chat.id", ondelete="CASCADE", index=True)
    purpose: str
    expires_at: datetime


class LedgerRow(NumberedRow, table=True):
    """A movement of money in a bankroll. Triggers refuse any change, and any deletion but that of a whole chat."""

    bankroll_id: int = Field(foreign_key="bankroll.id", ondelete="CASCADE", index=True)
    bet_id: int | None = Field(default=None, foreign_key="bet.id", ondelete="CASCADE", index=True)
    at: datetime
    kind: str  # opening, stake, payout or correction
    amount: int


class OutboxRow(NumberedRow, table=True):
    """A piece of news that waits to be sent to a chat.

    Only a notice and news of a team or a round have a body; the rest is looked up when sent.
    """

    __table_args__ = ({"sqlite_autoincrement": True},)  # the sender clears up to an id, so none may come again

    chat_id: int = Field(index=True)  # no foreign key: an operator need not subscribe
    kind: str
    body: str = ""
    deadline: datetime = Field(index=True)  # the earliest goes first
    attempts: int = 0
    retry_at: datetime | None = None
