"""Keeping the record: backups, checks, exports and retention."""
