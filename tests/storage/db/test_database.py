import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from storage.db.state import State
from storage.db.tables import EventRow, FollowRow

NOTES = State("database-test", str)


def test_the_migrations_give_the_schema_that_the_tables_declare(database):
    with database.read() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, EventRow.metadata) == []


def test_foreign_keys_are_enforced_and_the_error_names_no_chat(database):
    with pytest.raises(IntegrityError, match="FOREIGN KEY") as refusal, database.write() as session:
        session.add(FollowRow(chat_id=987654, strategy="football/daily"))

    assert "987654" not in str(refusal.value)


def test_a_write_that_fails_is_undone_whole(database):
    with pytest.raises(ZeroDivisionError), database.write() as session:
        NOTES.put(session, "half done")
        session.flush()
        raise ZeroDivisionError

    with database.read() as session:
        assert NOTES.get(session) is None


def test_a_reader_keeps_one_view_while_a_writer_commits(database):
    with database.read() as reader:
        assert NOTES.all(reader) == {}
        with database.write() as writer:
            NOTES.put(writer, "new")
        assert NOTES.all(reader) == {}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger SET amount = 1", "DELETE FROM ledger", "DELETE FROM bet", "DELETE FROM bankroll",
        "UPDATE tip SET strategy = ''", "DELETE FROM tip", "UPDATE wager SET body = '{}'",
        "UPDATE journal SET body = '{}'", "DELETE FROM journal",
    ],
)  # fmt: skip
def test_the_ledger_and_published_tips_cannot_be_rewritten(stage, statement):
    stage.subscribe()
    stage.fixture()
    stage.publish()
    stage.deliver()

    with pytest.raises(IntegrityError, match="append-only"), stage.database.write() as session:
        session.connection().execute(text(statement))
