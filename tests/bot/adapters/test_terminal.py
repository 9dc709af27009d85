import asyncio
import io

from rich.console import Console

from bot.adapters.terminal import CHAT, Terminal


def screen(stage, folder, *typed):
    console = Console(file=io.StringIO(), width=80)
    terminal = Terminal(stage.bot_context, folder, console)

    async def talk():
        await terminal.worker.drain()
        for line in typed:
            await terminal.hear(line)

    asyncio.run(talk())
    return console.file.getvalue()


def test_a_button_is_pressed_by_its_number(stage, tmp_path):
    assert "[1] I am 18" in screen(stage, tmp_path, "/start", "1")
    assert stage.chat(CHAT).subscribed


def test_a_name_cannot_steer_the_terminal(stage, tmp_path):
    stage.subscribe(CHAT)
    stage.fixture("\x1b[2J[red]Ashwick")
    stage.publish()

    shown = screen(stage, tmp_path)

    assert "[2J[red]Ashwick" in shown and "\x1b" not in shown


def test_a_file_that_cannot_be_saved_does_not_end_the_chat(stage, tmp_path):
    stage.subscribe(CHAT)
    stage.fixture()
    stage.publish()

    shown = screen(stage, tmp_path / "gone", "/export", "/id")

    assert "could not be saved" in shown and "Your user id" in shown


def test_a_value_that_is_also_a_button_s_number_is_typed_after_an_equals_sign(stage, tmp_path):
    stage.subscribe(CHAT)

    assert "type = before it" in screen(stage, tmp_path, "/settings hours", "=6")
    assert stage.chat(CHAT).preferences.hours_before == 6
