"""Whether the SQLite in use is safe for several processes."""

from storage.db.sqlite import sqlite3
from tipster.doctor.findings import Finding, Verdict

MENDED = 3, 51, 3  # earlier versions can corrupt a database that several processes write


def examine_sqlite(version: tuple[int, int, int] = sqlite3.sqlite_version_info) -> Finding:
    named = "version " + ".".join(map(str, version))
    if version >= MENDED:
        return Finding("SQLite", Verdict.WORKS, named)
    return Finding("SQLite", Verdict.FAILS, f"{named} can lose commits. Install sqlcipher3 again, from its wheel.")
