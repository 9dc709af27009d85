"""The buttons under a system. An address is what a player's own screens begin their data with."""

from collections.abc import Sequence

from betting.bets.wagers import PoolSystem
from betting.pools.choices import NO_CHOICES, Choices
from betting.pools.pickers import REDUCING
from betting.words import N_
from bot.core.language import _
from bot.core.replies import Button
from bot.views.keyboards import rows, tick
from storage.chats.held_systems import HeldSystem

AIMS = {"value": N_("Best payout"), "likeliest": N_("Best chance"), REDUCING: N_("Reduced")}  # by picker


def legs(address: str, count: int, shown: int = 0, mode: str = "lock") -> list[Sequence[Button]]:
    labels = {leg: tick(_("Leg {leg}", leg=leg), leg == shown) for leg in range(1, count + 1)}
    return rows([Button(label, f"{address}:leg:{leg}:{mode}") for leg, label in labels.items()], 4)


def aims(address: str, picker: str) -> list[Button]:
    return [Button(tick(_(aim), how == picker), f"{address}:aim:{how}") for how, aim in AIMS.items()]


def choices(address: str, made: Choices) -> list[Button]:
    clear = [] if made == NO_CHOICES else [Button(_("Clear my choices"), f"{address}:clear")]
    return [Button(_("Conditions"), f"{address}:conditions:"), *clear]


def back(address: str) -> Button:
    return Button(_("‹ System"), f"{address}:")


def file(system: PoolSystem, digest: str, part: int = 1, label: str = "") -> Button:
    return Button(label or _("ATG's file"), f"atgfile:{system.event}:{digest}:{part}")


def playing(system: PoolSystem, digest: str) -> list[Button]:
    return [file(system, digest), Button(_("I bet this"), f"ownsystem:{system.event}:{digest}")]


def building(event: int, system: PoolSystem) -> list[Button]:
    """Under a message that must stay as it is, so they name no player."""
    label, picker = (_("One coupon"), "value") if len(system.coupons) > 1 else (_("Reduced system"), REDUCING)
    return [Button(label, f"system:{event}::aim:{picker}"), Button(_("Build your own"), f"system:{event}::")]


def pushed(system: PoolSystem, digest: str | None) -> list[list[Button]]:
    """One that could not be booked is stored nowhere, and so has no digest."""
    return [building(system.event, system), *([playing(system, digest)] if digest else [])]


def of_held(held: HeldSystem, is_one_of_several: bool, is_private: bool) -> list[Button]:
    keys = playing(held.system, held.digest)
    if held.own_bet:
        keys[1:] = [] if is_private else [Button(_("Members' shares"), f"shares:{held.own_bet}")]
    before = f"#{held.own_bet} " if held.own_bet and is_one_of_several else ""
    return [Button(before + key.label, key.data) for key in keys]


def next_round(event: int) -> Button:
    return Button(_("Next round"), f"system:{event}::")
