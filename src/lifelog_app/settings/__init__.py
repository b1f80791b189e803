"""Showing and changing settings from the web app."""
