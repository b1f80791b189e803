"""Sensors on watched folders, Claude Code and git."""
