"""The first ledger."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    position = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    head = op.create_table(
        "head",
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("events", sa.BigInteger, nullable=False),
        sa.Column("timezone", sa.Text),
        sa.Column("home_id", sa.Text, nullable=False),
    )
    op.bulk_insert(head, [{"position": 0, "events": 0, "home_id": uuid.uuid4().hex}])
    op.create_table(
        "chunks",
        sa.Column("position", position, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("first_sha256", sa.Text, nullable=False, unique=True),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("client_id", sa.Text, unique=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("started_at", sa.BigInteger, nullable=False, index=True),
        sa.Column("ended_at", sa.BigInteger, nullable=False, index=True),
        sa.Column("utc_offset", sa.Integer, nullable=False),
        sa.Column("metadata", sa.Text, nullable=False),
    )
    op.create_table(
        "events",
        sa.Column("position", position, primary_key=True, autoincrement=False),
        sa.Column("uid", sa.Text, nullable=False, unique=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("ts", sa.BigInteger, nullable=False, index=True),
        sa.Column("utc_offset", sa.Integer, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
        sa.Column("provisional", sa.Boolean, nullable=False),
        sa.Column("about", sa.Text),
    )
    has_about = sa.text("about IS NOT NULL")
    op.create_index("ix_events_about", "events", ["about"], sqlite_where=has_about, postgresql_where=has_about)
    op.create_index("ix_events_kind", "events", ["source", "type", "position"])
    op.create_table(
        "visits",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
    )
    op.create_table(
        "marks",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("lane", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "tombstones", sa.Column("digest", sa.Text, primary_key=True), sa.Column("item", sa.Text, nullable=False)
    )
    op.create_table(
        "forgotten_spans",
        sa.Column("started_at", sa.BigInteger, primary_key=True),
        sa.Column("ended_at", sa.BigInteger, primary_key=True),
        sa.Column("sound_only", sa.Boolean, primary_key=True),
    )
