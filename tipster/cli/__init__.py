"""The `tipster` command. Each module here adds its own commands, and imports what is heavy only when one runs."""

import gc
import logging
import os
import sys
import time
from importlib import import_module
from pkgutil import iter_modules

from betting.errors import UserError
from storage.db.sqlite import sqlite3
from tipster.cli.app import app, say


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin
    # Every time that we show names its zone. Some libraries fail at import on a system zone that they cannot read.
    os.environ["TZ"] = "UTC"
    time.tzset()
    gc.set_threshold(100_000)  # history is millions of small objects with no cycles, and scanning them is slow
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app()
    except UserError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(1)
    except Exception as error:
        if isinstance(cause := getattr(error, "orig", error), sqlite3.DatabaseError):  # SQLAlchemy wraps it
            say(f"The database failed: {cause}. If the disk has room, `tipster check` looks for damage.")
        else:  # through the log, which keeps secrets out of the traceback
            logging.getLogger(__name__).exception("failed")
        sys.exit(1)
