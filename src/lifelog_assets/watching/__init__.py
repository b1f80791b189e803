"""Sensors on Claude Code and git."""
