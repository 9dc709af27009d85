"""The bets that a chat has made itself."""

from collections.abc import Sequence

from betting.bets.money import Money
from betting.bets.outcomes import Ending
from betting.bets.own_bets import OwnBet, has_expectation, terms_of
from betting.bets.wagers import JOINED, NO_EVENT, FixedOddsWager, PoolSystem, Wager
from betting.pools.system_names import SystemName
from betting.prices.bookmakers import known_names
from betting.records.record import Record
from bot.core.replies import Bold, Button, Paragraph, Reply
from bot.parsing.own_bet_terms import packed
from bot.views import bets, records
from bot.views.keyboards import rows
from services.wording.bets import by_hand, exact_odds
from services.wording.formatting import Formatter, backed_at, match, multiple, selection
from services.wording.language import _, ngettext
from services.wording.numbers import amount, percent, signed
from services.wording.trotting import systems

FAR_OFF = 0.4  # an expected gain or loss beyond this is more likely a slip of the finger


def bet_button(wager: FixedOddsWager, label: str = "") -> Button:
    """Return the button that records a single.

    It holds the price that it was shown with, so it works however late it is pressed.
    """
    return Button(label or _("I bet this"), f"bet:{packed(terms_of(wager))}")


def button_for(own: OwnBet, label: str, handler: str, *more: str) -> Button:
    return Button(label, ":".join([handler, str(own.bet.id), str(own.stamp), *more]))


def usage() -> list[Paragraph]:
    return [
        [_("Record a bet that you have made: the pick, the odds, your stake and, if you like, the bookmaker.")],
        [
            _("/bet arsenal 2.10 80 unibet"),
            _("/bet arsenal 2.10 + leeds 1.60 20"),
            _("/bet arsenal & over 2.5 3.10 20"),
            _("/bet “Saka to score” 3.00 20"),
        ],
        [_("After a team can come: draw, or draw, dnb, -1.5, over 2.5, btts or 2-1.")],
        [
            _("For a match that has ended: /bet last arsenal 2.10 80"),
            _("To settle a bet yourself: /bet #6 won, lost, void or cashout 60"),
            _("To add past bets, send me a spreadsheet with the columns of /export."),
        ],
    ]


def stake_question(single: FixedOddsWager, formatter: Formatter, can_type: bool) -> Paragraph:
    if can_type:
        how = _("What did you stake? Tap or type it. If you got other odds, type both, like 2.10 80.")
    else:
        how = _("What did you stake? You can correct the stake and the odds afterwards.")
    return [*terms(single, None, formatter), how]


def question(asked: str, readings: Sequence[tuple[FixedOddsWager, Money]], number: int, formatter: Formatter) -> Reply:
    """Show each bet that may be meant, with a button that records it."""
    said: list[Paragraph] = [[asked, Bold(_("Nothing is recorded yet."))]]
    if len(readings) == 1:
        return Reply([*said, terms(*readings[0], formatter)], [[Button(_("Record this"), f"reading:{number}:0")]])
    said += [[Bold(f"{place}."), *terms(*reading, formatter)] for place, reading in enumerate(readings, 1)]
    keys = [Button(_("Record {number}", number=n + 1), f"reading:{number}:{n}") for n in range(len(readings))]
    return Reply(said, rows(keys, 3))


def recorded(own: OwnBet, formatter: Formatter, *, corrected: bool = False) -> Reply:
    """Return the answer to a bet of any kind that has entered the book."""
    bet, wager = own.bet, own.bet.wager
    title = _("Corrected: your bet #{number}", number=bet.id) if corrected else _("Your bet #{number}", number=bet.id)
    said, remarks = [Bold(title), *terms(wager, bet.stake, formatter, own.name)], []
    if isinstance(wager, FixedOddsWager) and sum(leg.odds != JOINED for leg in wager.legs) > 1:
        remarks.append(backed_at(wager, formatter))
    if has_expectation(bet):
        remarks.append(_("expected {edge}", edge=percent(wager.edge, sign=True)))
    if remarks:
        said[-1] += " · " + " · ".join(remarks)
    if isinstance(wager, FixedOddsWager) and abs(wager.edge) > FAR_OFF * len(wager.legs) ** 0.5:
        said.append(_("Those odds are far from ours. Check that they and the pick are right."))
    if own.late:
        said.append(_("Recorded after the start, so it gets no CLV."))
    if bet.outcome:
        said.append(_("Result: {profit}", profit=signed(bet.profit)) + by_hand(bet.outcome))
    elif isinstance(wager, FixedOddsWager) and len(wager.events) < len(wager.legs):
        said.append(_("Tell me how it ends: /bet #{number} won, lost, void or cashout 60", number=bet.id))
    return Reply([said], [[button_for(own, _("Undo"), "undo", "on"), button_for(own, _("Correct"), "correct")]])


def undone(own: OwnBet, formatter: Formatter, *, is_shared: bool) -> Reply:
    said = [
        Bold(_("Undone: your bet #{number}", number=own.bet.id)),
        *terms(own.bet.wager, own.bet.stake, formatter, own.name),
    ]
    if is_shared:
        said.append(_("The members' shares, payments and payouts are kept, and come back with it."))
    return Reply([said], [[button_for(own, _("Put it back"), "undo", "off")]])


def correction_question(own: OwnBet, formatter: Formatter, can_type: bool) -> Reply:
    bet = own.bet
    if isinstance(bet.wager, PoolSystem):
        how = _("If ATG paid another amount, send it like this: /bet #{number} won 60", number=bet.id)
    elif can_type:
        how = _("Type the right odds and stake, like 2.10 80, or the whole bet, or a cash-out, like cashout 60.")
    else:
        how = _("Send the right odds and stake, like this: /bet #{number} 2.10 80", number=bet.id)
    said = [Bold(_("Your bet #{number}", number=bet.id)), *terms(bet.wager, bet.stake, formatter), how]
    return Reply([said], [ending_buttons(own), [button_for(own, _("Undo"), "undo", "on")]])


def reminder(own: OwnBet, formatter: Formatter) -> Paragraph:
    bet = own.bet
    how = _("If it paid another amount: /bet #{number} cashout 60", number=bet.id)
    return [Bold(_("How did your bet #{number} end?", number=bet.id)), *terms(bet.wager, bet.stake, formatter), how]


def ending_buttons(own: OwnBet) -> list[Button]:
    labels = {Ending.WON: _("Won"), Ending.LOST: _("Lost"), Ending.VOID: _("Void")}
    return [button_for(own, label, "ended", ending) for ending, label in labels.items()]


def imported(new: int, known: int, unmatched: int, message: int) -> Reply:
    said = [ngettext("{count} bet is added to /mine.", "{count} bets are added to /mine.", new)]
    if known:
        said.append(_("Already in your book, and left as they were: {count}", count=known))
    if unmatched:
        said.append(_("Open with no match that I know, so for you to settle: {count}", count=unmatched))
    return Reply([said], [[Button(_("Undo"), f"undofile:{message}:on")]] if new else [])


def file_undone(count: int, message: int) -> Reply:
    said = ngettext("{count} bet is taken out again.", "{count} bets are taken out again.", count)
    return Reply([[said]], [[Button(_("Put it back"), f"undofile:{message}:off")]])


def lines(own: OwnBet, formatter: Formatter, remark: str = "") -> list[str]:
    first, *rest = bets.lines(own.bet, formatter, own.name)
    return [first + remark, *rest, *(["   " + _("recorded after the start")] if own.late else [])]


def results(settled: Sequence[OwnBet], formatter: Formatter) -> Paragraph:
    """List the chat's own bets that have been settled.

    The heading sums what is new: for a correction, the change alone.
    """
    change = sum(own.bet.profit - (own.reported or 0) for own in settled)
    said: list[str] = [Bold(_("Your own bets: {profit}", profit=signed(change)))]
    for own in sorted(settled, key=lambda own: (own.bet.wager.last_start, own.bet.id)):
        said += lines(own, formatter, "" if own.reported is None else bets.corrected_from(own.reported))
    return said


def summary(record: Record, in_play: Money, late: int) -> Paragraph:
    said = [Bold(_("Your own bets")), *records.standing(record)]
    if in_play:
        said.append(_("In open bets {stakes}", stakes=amount(in_play)))
    if late:
        said.append(
            ngettext(
                "{count} bet was recorded after the start, and has no CLV.",
                "{count} bets were recorded after the start, and have no CLV.",
                late,
            )
        )
    return said


def none_yet() -> str:
    return _("You have recorded no bet of your own. Press “I bet this” on a tip, or send /bet to see how.")


def terms(wager: Wager, stake: Money | None, formatter: Formatter, name: SystemName | None = None) -> list[str]:
    """Write a bet at fixed odds so that /bet reads it back as the same bet."""
    staked = [] if stake is None else [_("Stake {stake}", stake=amount(stake))]
    if isinstance(wager, PoolSystem):
        return [systems.title(wager, name), *staked]
    said: list[str] = []
    matches = len({leg.event or place for place, leg in enumerate(wager.legs, -len(wager.legs))})
    is_one_price = matches > 1 and wager.odds == wager.legs[-1].odds
    for before, leg in zip([None, *wager.legs], wager.legs, strict=False):
        picked, plus = selection(leg.pick, leg), "+ " if before else ""
        if before and before.odds == JOINED and before.event == leg.event != NO_EVENT:
            said[-1] += f" & {picked}"
        elif leg.home:
            said += [f"{plus}{match(leg)} · {formatter.moment(leg.start)}", picked]
        else:
            said.append(plus + picked)
        if is_one_price and leg is wager.legs[-1]:
            said.append(multiple(len(wager.legs)))
        if leg.odds != JOINED:
            said[-1] = _("{selection} at {odds}", selection=said[-1], odds=exact_odds(leg.odds, formatter))
    if wager.bookmaker:
        said[-1] += f", {wager.bookmaker}" if wager.bookmaker in known_names() else f", “{wager.bookmaker}”"
    return [*said, *staked]
