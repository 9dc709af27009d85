"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "alias",
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("team", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("sport", "name"),
    )
    op.create_table(
        "chat",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("topic", sa.Integer(), nullable=True),
        sa.Column("subscribed", sa.Boolean(), nullable=False),
        sa.Column("preferences", sa.String(), nullable=False),
        sa.Column("digest_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("chat", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_chat_digest_at"), ["digest_at"], unique=False)

    op.create_table(
        "event",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("competition", sa.String(), nullable=False),
        sa.Column("home", sa.String(), nullable=False),
        sa.Column("away", sa.String(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("event", schema=None) as batch_op:
        batch_op.create_index("event_days", ["sport", "last_day"], unique=False)
        batch_op.create_index("event_key", ["sport", "key"], unique=False)

    op.create_table(
        "job",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("inputs", sa.String(), nullable=False),
        sa.Column("succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("next_at", sa.DateTime(), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("error", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name", "sport"),
    )
    op.create_table(
        "mark",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("deadline", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("outbox", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_outbox_chat_id"), ["chat_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_outbox_deadline"), ["deadline"], unique=False)

    op.create_table(
        "page",
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=True),
        sa.Column("etag", sa.String(), nullable=False),
        sa.Column("modified", sa.String(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("sport", "url"),
    )
    op.create_table(
        "unknown_name",
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("sport", "name"),
    )
    op.create_table(
        "wager",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("start", sa.DateTime(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=True),
        sa.Column("owing", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    with op.batch_alter_table("wager", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_wager_start"), ["start"], unique=False)

    op.create_table(
        "alert",
        sa.Column("wager_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["wager_id"],
            ["wager.id"],
        ),
        sa.PrimaryKeyConstraint("wager_id", "text"),
    )
    op.create_table(
        "bankroll",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chat.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("bankroll", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_bankroll_chat_id"), ["chat_id"], unique=False)

    op.create_table(
        "fact",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.Column("sport", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("official", sa.Boolean(), nullable=False),
        sa.Column("dated", sa.DateTime(), nullable=False),
        sa.Column("known_at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["event.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("fact", schema=None) as batch_op:
        batch_op.create_index("fact_known", ["sport", "role", "known_at"], unique=False)
        batch_op.create_index("fact_newest", ["sport", "role"], unique=False)
        batch_op.create_index(batch_op.f("ix_fact_event_id"), ["event_id"], unique=False)

    op.create_table(
        "follow",
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("strategy", sa.String(), nullable=False),
        sa.Column("told_up_to", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chat.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("chat_id", "strategy"),
    )
    op.create_table(
        "forecast",
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["event.id"],
        ),
        sa.PrimaryKeyConstraint("event_id", "model"),
    )
    op.create_table(
        "leg",
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.Column("wager_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["event.id"],
        ),
        sa.ForeignKeyConstraint(
            ["wager_id"],
            ["wager.id"],
        ),
        sa.PrimaryKeyConstraint("event_id", "wager_id"),
    )
    op.create_table(
        "tip",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("strategy", sa.String(), nullable=False),
        sa.Column("wager_id", sa.Integer(), nullable=False),
        sa.Column("stake", sa.Integer(), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("preface", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["wager_id"],
            ["wager.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("tip", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_tip_strategy"), ["strategy"], unique=False)
        batch_op.create_index(batch_op.f("ix_tip_wager_id"), ["wager_id"], unique=False)

    op.create_table(
        "bet",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("bankroll_id", sa.Integer(), nullable=False),
        sa.Column("wager_id", sa.Integer(), nullable=False),
        sa.Column("tip_id", sa.Integer(), nullable=True),
        sa.Column("strategy", sa.String(), nullable=False),
        sa.Column("stake", sa.Integer(), nullable=False),
        sa.Column("placed_at", sa.DateTime(), nullable=False),
        sa.Column("told_at", sa.DateTime(), nullable=True),
        sa.Column("payout", sa.Integer(), nullable=True),
        sa.Column("reported", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["bankroll_id"], ["bankroll.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["tip_id"],
            ["tip.id"],
        ),
        sa.ForeignKeyConstraint(
            ["wager_id"],
            ["wager.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("bet", schema=None) as batch_op:
        batch_op.create_index("bet_held", ["bankroll_id", "payout", "told_at"], unique=False)
        batch_op.create_index("bet_once", ["bankroll_id", "wager_id"], unique=True)
        batch_op.create_index("bet_open", ["payout", "told_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_bet_wager_id"), ["wager_id"], unique=False)

    op.create_table(
        "ledger",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("bankroll_id", sa.Integer(), nullable=False),
        sa.Column("bet_id", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["bankroll_id"], ["bankroll.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["bet_id"], ["bet.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("ledger", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ledger_bankroll_id"), ["bankroll_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_ledger_bet_id"), ["bet_id"], unique=False)

    # A deleted chat takes its bankrolls, bets and ledger with it, parents first; nothing else may delete them.
    _refuse("ledger", "UPDATE", "1")
    _refuse("ledger", "DELETE", "EXISTS (SELECT 1 FROM bankroll WHERE id = OLD.bankroll_id)")
    _refuse("bankroll", "DELETE", "EXISTS (SELECT 1 FROM chat WHERE id = OLD.chat_id)")
    _refuse("tip", "UPDATE", "1")
    _refuse("tip", "DELETE", "1")
    _refuse("wager", "UPDATE", "NEW.body != OLD.body")
    # So that a restore can erase it again. The mark names no chat.
    op.execute(
        "CREATE TRIGGER bankroll_leaves_a_mark AFTER DELETE ON bankroll BEGIN INSERT INTO mark (name, value) "
        "SELECT 'erased/' || OLD.id || '@' || OLD.opened_at, '' EXCEPT SELECT name, value FROM mark; END"
    )


def _refuse(table: str, action: str, when: str) -> None:
    op.execute(
        f"CREATE TRIGGER {table}_refuses_{action.lower()} BEFORE {action} ON {table} WHEN {when} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
    )
