"""Programs that run on the owner's devices. They know the server only by its HTTP routes."""
