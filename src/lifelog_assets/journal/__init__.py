"""Summaries of episodes, and the journals of days and weeks."""
