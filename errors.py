"""The error that a user can mend."""


class BlackgramError(Exception):
    """A mistake in the input or the settings. The message gives the cause, then the cure."""
