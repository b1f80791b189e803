"""Work that keeps the home in order: forgetting, retention, pruning and the daily backup."""
