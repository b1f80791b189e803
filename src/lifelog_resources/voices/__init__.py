"""Voices across recordings: the ones that the owner has decided on, and the table of who is who."""
