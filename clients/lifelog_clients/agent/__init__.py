"""The desktop agent."""
