"""Reading notes."""
