"""SQLite's driver. Import it from here, since two copies of SQLite in one process would drop each other's locks.

Up to 3.51.2, SQLite can corrupt a database if one process writes while another checkpoints, and most systems have
such a version. The wheels of `sqlcipher3` bring a mended one, also for ARM Linux. With no key, its files are plain.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the two have one interface
    import sqlite3  # noqa: TID251
else:
    from sqlcipher3 import dbapi2 as sqlite3

__all__ = ["sqlite3"]
