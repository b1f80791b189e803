"""One module for each store and model."""
