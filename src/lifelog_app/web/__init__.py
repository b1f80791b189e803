"""The web app: its pages, and signing in to it."""
