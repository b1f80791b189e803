"""The temporal graph. Kùzu is archived by its makers, so only `database` knows of it."""
