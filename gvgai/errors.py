"""The base of every error that a user can put right."""


class UserError(Exception):
    """A mistake in what the user gave. The command line prints its message alone, and exits with 2."""
