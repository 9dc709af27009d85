"""Messages with no slash, the short menu, and help and settings for the sports that a chat follows."""

from dataclasses import replace

import pytest

from bot.core import routing


@pytest.fixture(autouse=True)
def subscribed(stage):
    stage.subscribe()
    stage.fixture("Leeds", "Wolves")
    stage.fixture("Go Ahead Eagles", "Hibernian")


def labels(reply):
    return " ".join(key.label for row in reply.buttons for key in row)


def test_plain_words_do_what_their_command_does_in_either_language(stage):
    stage.publish()

    for command, wordings in {
        "/tips": ["tips?", "Any tips today?", "dagens tips", "några tips i dag?"],
        "/match leeds": ["Leeds", "leeds?", "leeds v wolves", "leeds mot wolves", "leeds wolves", "Leeds today?"],
        "/match wolves": ["wolves tomorrow", "wolves på lördag", "/match wolves today", "leeds v wolves score"],
        "/value leeds": ["tips for leeds", "leeds tips", "tips för Leeds"],
        "/results leeds": ["leeds score", "resultat för Leeds", "leeds yesterday", "Leeds i går?"],
        "/today tomorrow": ["fixtures tomorrow", "matcher i morgon"],
        "/value premier league": ["premier league value"],
        "/help": ["help me please", "Hjälp!"],
    }.items():
        assert [words for words in wordings if stage.text(words) != stage.text(command)] == []


def test_other_words_do_nothing_and_bring_no_team(stage):
    for words in ("hi", "go", "leeds rhinos", "stop following leeds", "don't stop", "today was a bad day", "?", "{0}"):
        assert stage.text(words).startswith(("That is no command", "Did you mean")), words
    assert stage.chat().subscribed


@pytest.mark.parametrize("word", ["STOP", "please stop", "sluta"])
def test_stop_stops_even_while_the_bot_waits_for_an_answer(stage, word):
    stage.ask("/match")

    stage.ask(word)

    assert not stage.chat().subscribed


def test_a_plain_command_with_a_name_is_no_answer_to_the_bot_s_question(stage):
    stage.ask("/match")

    assert stage.text("leeds score") == stage.text("/results leeds")


def test_a_team_s_name_answers_the_bot_s_question_first(stage):
    stage.ask("/settings bankroll")

    assert "Wolves" not in stage.text("leeds")


def test_plain_words_mean_nothing_in_a_group(stage):
    stage.subscribe(-5)

    stage.ask("stop", -5)

    assert stage.chat(-5).subscribed


def test_the_menu_has_twelve_commands_and_help_has_the_others(stage, every_sport):
    stage.bot_context = replace(stage.bot_context, sports=list(every_sport.values()))
    stage.press("follow:on:trotting/v75")
    menu, more = routing.menu(stage.bot_context.sports), "\n".join(stage.press("help:more").paragraphs[0])

    assert len(menu) == 12 and all(f"/{name} · " in stage.text("/help") for name in menu)
    assert all(f"/{name} · " in more for name in routing.offered(stage.bot_context.sports).keys() - menu.keys())
    assert "Did you mean /export?" in stage.text("/exprot")


def test_settings_and_help_show_only_the_sports_that_i_follow(stage, every_sport):
    def shown():
        terms = str(stage.press("help:terms").paragraphs)
        texts = stage.text("/help"), terms, stage.text("/settings"), labels(stage.ask("/settings leagues"))
        return ["/v75" in texts[0], "V75" in texts[1], "V75" in texts[2], "NBA" in texts[3]]

    stage.bot_context = replace(stage.bot_context, sports=list(every_sport.values()))
    assert shown() == [False] * 4
    assert "500 kr" in stage.text("/settings budget 500")
    stage.press("league:off:*")

    stage.press("follow:on:trotting/v75")
    stage.press("follow:on:nba/daily")

    assert shown() == [True] * 4
    assert "NBA" not in stage.chat().preferences.muted and "E0" in stage.chat().preferences.muted
