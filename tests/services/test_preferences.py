"""Two requests can be under way for one chat at once, as from the chat and from the Mini App."""

import pytest

from services import preferences
from services.access import Access, Caller, require


@pytest.fixture
def callers(stage):
    """Both have read the chat, as the check of access does, before either changes it."""
    stage.subscribe()
    both = Caller(stage.bot_context, 7, 7), Caller(stage.bot_context, 7, 7)
    for caller in both:
        require(caller, Access.OWNER)
    return both


def test_two_settings_that_are_changed_at_once_both_stand(stage, callers):
    preferences.change(callers[0], zone="Europe/Oslo")
    preferences.change(callers[1], min_edge=0.03)

    assert (stage.chat().preferences.zone, stage.chat().preferences.min_edge) == ("Europe/Oslo", 0.03)


def test_two_switches_in_one_list_that_are_pressed_at_once_both_stand(stage, callers):
    for caller, league in zip(callers, ("E0", "D1"), strict=True):
        preferences.switch_leagues(caller, [league], on=False)

    assert stage.chat().preferences.muted == ("D1", "E0")
