"""Seals, and what they prove."""

from bot.core.language import _


def seal_line(seal: str) -> str:
    return _("🔏 Seal {seal} · /proof", seal=seal)


def explanation(seal: str, file: str) -> list[str]:
    return [
        _("This file is every tip and result. Each line holds a fingerprint of the last, so none can change unseen."),
        _("A seal is one line's fingerprint. Save one from an old message, and it pins all that came before it."),
        _(
            "Check with a seal that you saved earlier: tipster verify {file} --seal SEAL. For next time, save {seal}",
            file=file,
            seal=seal,
        ),
    ]


def nothing_yet() -> str:
    return _("No tip has been published yet, so there is no record to check.")
