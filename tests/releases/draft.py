"""Write the next migration, from what the tables have that the earlier ones lack. Its title is the argument."""

import sys

from alembic import command
from sqlalchemy import create_engine

from storage.db.schema import MIGRATIONS, revisions, upgrade

if __name__ == "__main__":
    with create_engine("sqlite://").begin() as scratch:
        number = f"{len(revisions()) + 1:04}"
        command.revision(upgrade(scratch, MIGRATIONS), sys.argv[1], autogenerate=True, rev_id=number)
