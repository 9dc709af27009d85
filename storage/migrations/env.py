"""Alembic's entry point, on the connection that `storage.db.schema` hands it."""

from alembic import context

from storage.db.tables import EventRow

context.configure(context.config.attributes["connection"], target_metadata=EventRow.metadata, render_as_batch=True)
context.run_migrations()
