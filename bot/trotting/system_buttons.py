"""The buttons under a system that is pushed or held."""

from betting.bets.wagers import PoolSystem
from betting.pools.following import HeldSystem
from betting.pools.pickers import REDUCING
from bot.core.replies import Button
from services.wording.language import _, pgettext


def file(system: PoolSystem, digest: str, part: int = 1, label: str = "") -> Button:
    return Button(label or _("ATG's file"), f"atgfile:{system.event}:{digest}:{part}")


def playing(system: PoolSystem, digest: str) -> list[Button]:
    return [file(system, digest), bet(system, digest)]


def bet(system: PoolSystem, digest: str) -> Button:
    return Button(pgettext("system", "I bet this"), f"ownsystem:{system.event}:{digest}")


def building(system: PoolSystem) -> list[Button]:
    """Return the buttons that build another system.

    They name no player, so that the message that they are under stays as it is.
    """
    event = system.event
    label, picker = (_("One coupon"), "value") if len(system.coupons) > 1 else (_("Reduced system"), REDUCING)
    return [Button(label, f"system:{event}::aim:{picker}"), Button(_("Build your own"), f"system:{event}::")]


def in_app(event: int) -> list[Button]:
    return [Button(_("Open in the app"), screen=f"/system/{event}")]


def pushed(system: PoolSystem, digest: str | None) -> list[list[Button]]:
    """Return the buttons under a pushed system.

    One that could not be booked is stored nowhere, so it has no digest and cannot be played.
    """
    return [building(system), *([playing(system, digest)] if digest else []), in_app(system.event)]


def of_held(held: HeldSystem, is_one_of_several: bool, is_private: bool) -> list[Button]:
    keys = playing(held.system, held.digest)
    if held.own_bet:
        keys[1:] = [] if is_private else [Button(_("Members' shares"), f"shares:{held.own_bet}")]
    before = f"#{held.own_bet} " if held.own_bet and is_one_of_several else ""
    return [Button(before + key.label, key.data) for key in keys]
