"""One module for each group of HTTP routes, each with a `router`."""
