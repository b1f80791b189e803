"""From recordings to who said what."""
