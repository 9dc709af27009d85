"""The bets that a chat has made itself."""

from collections.abc import Sequence

from betting.bets.money import Money
from betting.bets.own_bets import OwnBet, has_expectation
from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem, Wager
from betting.pools.shares import Holding, split
from betting.records.record import Record
from bot.core.language import _, ngettext
from bot.core.replies import Bold, Button, Paragraph, Reply
from bot.parsing.own_bet_terms import packed
from bot.trotting import systems
from bot.views import bets, records
from bot.views.formatting import Formatter, match
from bot.views.numbers import amount, percent, signed
from services.own_bets import Terms

FAR_OFF = 0.4  # an expected gain or loss beyond this is more likely a slip of the finger


def bet_button(wager: FixedOddsWager, label: str = "") -> Button:
    """For a single. It holds the price that it was shown with, so it works however late it is pressed."""
    (leg,) = wager.legs
    return Button(label or _("I bet this"), f"bet:{packed(Terms(leg.event, leg.pick, leg.odds, wager.bookmaker))}")


def undo_button(own: OwnBet) -> Button:
    return Button(_("Undo"), f"undo:{own.bet.id}")


def usage() -> list[Paragraph]:
    return [
        [_("Record a bet that you have made: the team, the odds, your stake and, if you like, the bookmaker.")],
        [
            _("/bet arsenal 2.10 80 unibet"),
            _("/bet arsenal draw 3.60 50"),
            _("/bet arsenal -1.5 3.25 50"),
            _("/bet arsenal over 2.5 1.90 50"),
        ],
        [_("That is for the match under way, or else the next. For one that has ended: /bet last arsenal 2.10 80")],
    ]


def stake_question(single: FixedOddsWager, formatter: Formatter, can_type: bool) -> Paragraph:
    if can_type:
        how = _("What did you stake? Tap or type it. If you got other odds, type both, like 2.10 80.")
    else:
        how = _("What did you stake? You can correct the stake and the odds afterwards.")
    return [*_terms(single, formatter), how]


def recorded(own: OwnBet, formatter: Formatter, *, corrected: bool = False) -> Reply:
    """The answer to a bet of any kind that has entered the book."""
    bet, wager = own.bet, own.bet.wager
    title = _("Corrected: your bet #{number}", number=bet.id) if corrected else _("Your bet #{number}", number=bet.id)
    said = [Bold(title), *_terms(wager, formatter), _("Stake {stake}", stake=amount(bet.stake))]
    if has_expectation(bet):
        said[-1] += " · " + _("expected {edge}", edge=percent(wager.edge, sign=True))
    if isinstance(wager, FixedOddsWager) and abs(wager.edge) > FAR_OFF:
        said.append(_("Those odds are far from ours. Check that they and the pick are right."))
    if own.late:
        said.append(_("Recorded after the start, so it gets no CLV."))
    if bet.outcome:
        said.append(_("Result: {profit}", profit=signed(bet.profit)))
    correct = [Button(_("Correct"), f"correct:{bet.id}")] if isinstance(wager, FixedOddsWager) else []
    return Reply([said], [[undo_button(own), *correct]])


def undone(own: OwnBet, formatter: Formatter) -> Paragraph:
    title = _("Undone: your bet #{number}, of {stake}", number=own.bet.id, stake=amount(own.bet.stake))
    return [title, *_terms(own.bet.wager, formatter)]


def correction_question(own: OwnBet, formatter: Formatter, can_type: bool) -> Paragraph:
    bet = own.bet
    if not isinstance(bet.wager, FixedOddsWager):
        how = _("Only a single can be corrected. Undo this bet, and record it again.")
    elif can_type:
        how = _("Type the right odds and stake, like 2.10 80, and the bookmaker if that was wrong.")
    else:
        how = _("Send the right odds and stake, like this: /bet #{number} 2.10 80", number=bet.id)
    stake = _("Stake {stake}", stake=amount(bet.stake))
    return [Bold(_("Your bet #{number}", number=bet.id)), *_terms(bet.wager, formatter), stake, how]


def lines(own: OwnBet, formatter: Formatter, remark: str = "") -> list[str]:
    first, *rest = bets.lines(own.bet, formatter)
    return [first + remark, *rest, *(["   " + _("recorded after the start")] if own.late else [])]


def results(settled: Sequence[OwnBet], formatter: Formatter) -> Paragraph:
    """The heading sums what is new: for a correction, the change alone."""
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


def _terms(wager: Wager, formatter: Formatter) -> list[str]:
    if isinstance(wager, PoolSystem):
        return [systems.title(wager)]
    said = []
    for leg in wager.legs:
        said += [f"{match(leg)} · {formatter.moment(leg.start)}", formatter.backed(leg)]
    return [*said[:-1], ", ".join(filter(None, (said[-1], wager.bookmaker)))]


def share_lines(bet: Bet, holdings: Sequence[Holding]) -> list[str]:
    """List each member's cost in a group's system, and once it is settled, his payout."""
    if not holdings:
        return []
    counts = [holding.shares for holding in holdings]
    said: list[str] = [Bold(_("Shares in bet #{number}", number=bet.id))]
    for holding, cost, paid in zip(holdings, split(bet.stake, counts), split(bet.payout or 0, counts), strict=True):
        parts = [holding.name or _("A member"), ngettext("{count} share", "{count} shares", holding.shares)]
        parts.append(_("cost {amount} kr", amount=amount(cost)))
        if bet.outcome:
            parts.append(_("payout {amount} kr", amount=amount(paid)))
        said.append(" · ".join(parts))
    return said
