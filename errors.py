"""The errors that a user can mend."""


class BlackgramError(Exception):
    """A mistake in the input or the settings. The message gives the cause, then the cure."""

    @property
    def cause(self) -> str:
        return first_line(self)


class DatabaseLockedError(BlackgramError):
    """Another program has the database open. It may be worth waiting."""


class NoRowsError(BlackgramError):
    """A source gives no documents, as one of many files well may."""


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
