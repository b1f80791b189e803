"""The assets that fill the search index."""
