"""Facts, the temporal graph and the portrait."""
