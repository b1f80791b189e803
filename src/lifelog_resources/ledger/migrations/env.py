"""Alembic's entry point. `connect` hands it an open transaction."""

from alembic import context

# On Postgres the default table name is Dagster's.
context.configure(context.config.attributes["connection"], transactional_ddl=True, version_table="ledger_version")
context.run_migrations()
