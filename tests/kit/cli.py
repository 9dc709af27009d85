"""The `tipster` command, as its user runs it."""

import os
import subprocess
import sys

NOWHERE = "http://127.0.0.1:9"  # so that no test reaches a real source, whatever it runs


def command(home, *words):
    return [sys.executable, "-m", "tipster", "--home", str(home), *map(str, words)]


def environment(**settings):
    given = {"mirror": NOWHERE, "telegram_url": NOWHERE} | settings
    return os.environ | {f"TIPSTER_{name.upper()}": str(value) for name, value in given.items()}


def tipster(home, *words, **settings):
    """Runs in the home's parent folder, where no `.env` lies."""
    options = {"cwd": home.parent, "stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    return subprocess.run(command(home, *words), env=environment(**settings), timeout=240, **options)
