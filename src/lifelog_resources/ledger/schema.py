"""The ledger's tables. Times are microseconds since 1970 in UTC; `utc_offset` is the sender's, in seconds."""

import sqlalchemy as sa

metadata = sa.MetaData()

# On SQLite only an INTEGER key is the row id, which spares the table a second index.
POSITION = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_HAS_ABOUT = sa.text("about IS NOT NULL")

head = sa.Table(
    "head",
    metadata,
    sa.Column("position", sa.BigInteger, nullable=False),
    sa.Column("events", sa.BigInteger, nullable=False),
    sa.Column("timezone", sa.Text),
    sa.Column("home_id", sa.Text, nullable=False),
    comment="One row. Every writer locks it first, so positions commit in order.",
)

chunks = sa.Table(
    "chunks",
    metadata,
    sa.Column("position", POSITION, primary_key=True, autoincrement=False),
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

events = sa.Table(
    "events",
    metadata,
    sa.Column("position", POSITION, primary_key=True, autoincrement=False),
    sa.Column("uid", sa.Text, nullable=False, unique=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("ts", sa.BigInteger, nullable=False, index=True),
    sa.Column("utc_offset", sa.Integer, nullable=False),
    sa.Column("payload", sa.Text, nullable=False),
    sa.Column("provisional", sa.Boolean, nullable=False),
    sa.Column("about", sa.Text),
    sa.Index("ix_events_about", "about", sqlite_where=_HAS_ABOUT, postgresql_where=_HAS_ABOUT),
    sa.Index("ix_events_kind", "source", "type", "position"),
)

visits = sa.Table(
    "visits",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("position", sa.BigInteger, primary_key=True),
    comment="Events that bear on a day other than their own.",
)

marks = sa.Table(
    "marks",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("lane", sa.Text, primary_key=True),
    sa.Column("position", sa.BigInteger, nullable=False),
    comment="The newest position that touches each day, in each lane.",
)

tombstones = sa.Table(
    "tombstones",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("item", sa.Text, nullable=False),
    comment="A digest of each forgotten uid, client id and first hash, so that it cannot come back.",
)

forgotten_spans = sa.Table(
    "forgotten_spans",
    metadata,
    sa.Column("started_at", sa.BigInteger, primary_key=True),
    sa.Column("ended_at", sa.BigInteger, primary_key=True),
    sa.Column("sound_only", sa.Boolean, primary_key=True),
    comment="Times of which nothing is kept, even if it arrives later.",
)
