"""Errors whose message is written for the owner."""


class LifelogError(Exception):
    """Shown as one line with no traceback. Over HTTP it is a 400."""


class NotFoundError(LifelogError):
    """No such episode, note, voice or person. Over HTTP it is a 404."""


class ConflictError(LifelogError):
    """The thing changed since the caller read it. Over HTTP it is a 409."""


class TooLargeError(LifelogError):
    """Input past a stated limit. Over HTTP it is a 413."""
