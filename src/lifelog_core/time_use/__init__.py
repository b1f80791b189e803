"""Time use: from device events to slots, and from slots to categories."""
