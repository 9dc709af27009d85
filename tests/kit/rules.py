"""What must hold in a season, judged from the messages that arrived as well as from the database."""

import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta

from betting.bets.money import START, shown
from betting.bets.settlement import OVERDUE
from betting.bets.wagers import PoolSystem
from betting.events.events import END_OF_TIME, TIP_HORIZON, VALUE_HORIZON
from betting.prices.offers import offers
from betting.tips.journal import Gone
from jobs.modelling.model_store import ModelStore
from jobs.upkeep.check import check
from services.wording.formatting import match, selection
from storage.chats import chats, outbox
from storage.events import facts
from storage.money import bets, ledger
from storage.status import job_state
from storage.tips import journal

DIGEST = re.compile(r"^Today, .+$", re.MULTILINE)
PICKS = re.compile(r"^\w+day(?:'s picks)? · no [a-z ]+(?:, (\S+) each)?((?:\n.+)+)", re.MULTILINE)
RESULTS_WITHIN = timedelta(days=3)


def always(season):
    assert check(season.job_context) == []
    assert season.api.malformed == []
    with season.database.read() as session:
        record = [replace(tip, outcome=None) for tip in journal.record(session)]
        assert record[: len(season.record)] == season.record, "a published tip has changed"
        assert all(
            tip.placed_at < tip.wager.start <= tip.placed_at + (VALUE_HORIZON if tip.wager.value else TIP_HORIZON)
            for tip in record
        )
        season.record = record
        for chat in season.chats:
            _holds_what_it_was_told(season, chat, bets.of_chat(session, chat))
            _hears_nothing_twice(season, chat)
        _booked_at_prices_that_stood(season, session)


def in_the_end(season):
    """After a calm spell, nothing is owed, waiting or failing."""
    always(season)
    now = season.clock.now
    with season.database.read() as session:
        assert outbox.next_chats(session, END_OF_TIME, limit=1) == []
        assert [(job.sport, job.name, job.error) for job in job_state.jobs(session) if job.error] == []
        for tip in journal.record(session):
            unplayed = any(event in season.unplayed.values() for event in tip.wager.events)
            due = tip.wager.last_start + RESULTS_WITHIN + OVERDUE * unplayed
            assert tip.outcome or now < due, f"never settled: {tip}"
            assert not (tip.outcome and unplayed and len(tip.wager.legs) == 1) or tip.outcome.void
        for chat in (chats.find(session, chat) for chat in season.chats):
            held = [each.bet for each in bets.of_chat(session, chat.id)]
            assert ledger.balance(session, chat.bankroll) == START + sum((b.payout or 0) - b.stake for b in held)
            assert not chat.subscribed or bets.unreported(session, chat.id) == []
        season.entries = Counter(type(line.entry) for line in journal.lines(session))
    assert season.entries[Gone], "no price ever went"
    assert any(message.edits and "gone" in message.text for message in season.api.sent), "no message said so"
    for sport in season.job_context.sports:
        assert all(ModelStore(season.job_context.home, sport.name).load(model) for model in sport.live_models)


def _holds_what_it_was_told(season, chat, holdings):
    heard = [season.arrivals[message.id] for message in season.api.to(chat)]
    for held in holdings:
        bet = held.bet
        in_time = (text for at, text in heard if bet.placed_at <= at < bet.wager.start)
        if held.told:
            assert any(_tells(text, bet) for text in in_time), f"chat {chat} never got {bet}"
        else:
            assert bet.profit == 0
    staked = sum(len(_bets_in(text)) for text in {text for _, text in heard})
    told = sum(held.told and not isinstance(held.bet.wager, PoolSystem) for held in holdings)
    assert staked == told or (season.in_doubt[chat] and staked > told), f"chat {chat} was told of bets that it lacks"


def _tells(text, bet):
    wager = bet.wager
    if isinstance(wager, PoolSystem):
        return wager.game in text and " rows" in text
    names = [match(wager.legs[0])] if len(wager.legs) == 1 else [selection(leg.pick, leg) for leg in wager.legs]
    signs = [*names, f"{wager.odds:.2f}, {wager.bookmaker}"]
    return any(stake == shown(bet.stake) and all(sign in words for sign in signs) for words, stake in _bets_in(text))


def _bets_in(text):
    """The words and the stake of each bet at fixed odds that a message says is booked."""
    if value := re.search(r"or better · stake (\S+)", text):
        return [(text, value[1])]
    return [
        (line, each or line.rpartition(" · stake ")[2])
        for each, lines in PICKS.findall(text)
        for line in lines.strip().splitlines()
        if not line.startswith("🔏") and not line.endswith("already booked")
    ]


def _booked_at_prices_that_stood(season, session):
    """By the history of quotes, for the bets since the last look."""
    held = [each.bet for chat in season.chats for each in bets.of_chat(session, chat) if each.told]
    for bet in held:
        if bet.placed_at > season.priced_up_to and not isinstance(bet.wager, PoolSystem):
            events = facts.by_id(session, bet.wager.events, bet.placed_at)
            for leg in bet.wager.legs:
                its = offers(_as_read_live(events[leg.event]), leg.pick)
                assert (bet.wager.bookmaker, leg.odds) in [(o.bookmaker, o.odds) for o in its], f"a dead price: {bet}"
    season.priced_up_to = max((bet.placed_at for bet in held), default=season.priced_up_to)


def _as_read_live(event):
    """A season file gives the edition's first prices again afterwards, dated back to the edition."""
    return replace(event, feeds=[feed for feed in event.feeds if feed.origin != "football-data"])


def _hears_nothing_twice(season, chat):
    """But for a message whose fate was unknown. A day's digest comes once, also when the clocks change."""
    texts = [season.arrivals[message.id][1] for message in season.api.to(chat)]
    digests = Counter(heading for text in texts for heading in DIGEST.findall(text))
    assert len(texts) - len(set(texts)) <= season.in_doubt[chat], f"chat {chat} got a message twice"
    assert digests.total() - len(digests) <= season.in_doubt[chat], f"chat {chat} got a digest twice"
