"""Briefs that are sent unasked: one each morning, and one before each meeting."""
