"""Answers from the temporal graph."""
