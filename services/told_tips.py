"""The value tips that a chat has been told of: which have become better, and which messages are out of date."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from msgspec import structs
from sqlmodel import Session

from betting.bets.wagers import Bet, FixedOddsWager
from betting.tips.journal import Why
from betting.tips.slim import is_public
from betting.tips.updates import Better, how_better, value_offers
from services.open_tips import ChatTip, OpenTips
from storage.chats import deliveries
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery, Said
from storage.money import bets, own_bets, wagers
from storage.tips.open_tips import StoredTip


@dataclass(frozen=True, slots=True)
class Update:
    """A value tip as it stands for a chat that has had it."""

    stored: StoredTip
    told: FixedOddsWager  # the terms that were last pushed
    best: FixedOddsWager | None  # none if the value has gone
    held: Bet | None  # the chat's play-money bet
    before: Delivery
    after: Delivery  # how the delivery stands once the chat has been updated
    in_record: int | None  # the public tip on its pick, which can follow a slim one
    better: Better | None = None


@dataclass(frozen=True, slots=True)
class _Told:
    stored: StoredTip
    delivery: Delivery
    wager: FixedOddsWager
    on_pick: list[ChatTip]  # this tip, and the followed value tips on the same pick

    @property
    def in_record(self) -> int | None:
        return next((tip.stored.id for tip in self.on_pick if is_public(tip.stored.id)), None)


class ToldTips:
    """The value tips that a chat has been told of, as they stand in one session."""

    def __init__(self, session: Session, chat: Chat, open_tips: OpenTips, now: datetime) -> None:
        self._session, self._chat, self._now = session, chat, now
        self._decided: list[_Told] = []
        self.undecided: set[int] = set()  # tips that must be decided before more can be said
        for told in self._read(open_tips):
            if waiting := {tip.stored.id for tip in told.on_pick if tip.undecided}:
                self.undecided |= waiting
            else:
                self._decided.append(told)

    def alerts(self) -> list[Update]:
        """Return the tips that are to be pushed again, except those that the chat has bet on itself.

        This writes to the database.
        """
        found = [(told, *news) for told in self._decided if (news := self._better(told))]
        if not found:
            return []
        session, chat = self._session, self._chat
        own = own_bets.on_events(session, chat.id, [told.wager.legs[0].event for told, _, _ in found])
        recorded, held = {one.bet.wager.selection_key for one in own}, bets.told_by_pick(session, chat.id)
        alerts = []
        for told, best, better in found:
            if best.selection_key in recorded:
                continue
            before, offers = told.delivery, [offer for tip in told.on_pick for offer in tip.stored.availability.offers]
            replaced = tuple(filter(None, (*before.said.replaced, before.message)))
            said = Said.pushed(offers, chat.preferences.bookmakers, self._now)
            said = structs.replace(said, known=tuple(sorted({*said.known, *before.said.known, told.wager.bookmaker})))
            terms = wagers.intern(session, told.stored.sport, best)
            after = Delivery(before.tip, terms, said=structs.replace(said, replaced=replaced))
            bet = held.get(best.selection_key)
            alerts.append(Update(told.stored, told.wager, best, bet, before, after, told.in_record, better))
        return alerts

    def edits(self) -> Iterator[Update]:
        """Yield each tip whose message is to be edited, or has been replaced by a later one."""
        held, bookmakers = bets.told_by_pick(self._session, self._chat.id), self._chat.preferences.bookmakers
        sports = {told.stored.sport for told in self._decided}
        refreshes = {tip: each for name in sports for tip, each in deliveries.refreshes(self._session, name).items()}
        for told in self._decided:
            before, wager, start = told.delivery, told.wager, told.stored.availability.start
            if not before.message:
                continue
            offers = (offer for tip in told.on_pick for offer in tip.stored.availability.offers)
            value = value_offers(offers, bookmakers and (*bookmakers, wager.bookmaker))
            best, shown = next(iter(value), None), before.said.price or _price(wager)
            is_stale = (best is None, start) != (before.gone, before.start or wager.start)
            if best and _price(best) != shown:
                refreshed = [each.at for tip in told.on_pick if (each := refreshes.get(tip.stored.id)) and each.at]
                is_refreshed = any(not before.said.is_written_since(at, self._now) for at in refreshed)
                is_stale |= is_refreshed or all(offer.bookmaker != shown[0] for offer in value)
            said = structs.replace(before.said, price=best and _price(best), at=self._now)
            after = replace(before, gone=best is None, start=start, said=said) if is_stale else before
            if is_stale or before.said.replaced:
                yield Update(told.stored, wager, best, held.get(wager.selection_key), before, after, told.in_record)

    def _read(self, open_tips: OpenTips) -> Iterator[_Told]:
        chat, followed = self._chat, defaultdict(list)
        tips = {tip.stored.id: tip for tip in open_tips.singles(self._session, chat.preferences, self._now)}
        for tip in tips.values():
            if tip.stored.strategy in chat.follows and tip.stored.tip.wager.value:
                followed[tip.stored.tip.wager.selection_key].append(tip)
        told = [each for _, each in sorted(deliveries.of_tips(self._session, chat.id, tips).items()) if each.wager]
        terms = wagers.by_id(self._session, [each.wager for each in told if each.wager])
        for delivery in told:
            tip, wager = tips[delivery.tip], terms.get(delivery.wager or 0)
            if isinstance(wager, FixedOddsWager):
                # A match that has moved is tipped anew, and that tip has a message of its own.
                others = [] if tip.stored.availability.gone is Why.MOVED else followed[wager.selection_key]
                yield _Told(tip.stored, delivery, wager, [tip, *(other for other in others if other is not tip)])

    def _better(self, told: _Told) -> tuple[FixedOddsWager, Better] | None:
        wanted = (tip.wager for tip in told.on_pick if tip.wager and tip.stored.strategy in self._chat.follows)
        if not (best := next(iter(value_offers(wanted)), None)):
            return None
        better = how_better(best, told.wager, told.delivery.said.known, self._chat.preferences.bookmakers)
        return (best, better) if better else None


def _price(offer: FixedOddsWager) -> tuple[str, float, float]:
    return offer.bookmaker, offer.odds, round(offer.edge, 3)
