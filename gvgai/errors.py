"""The base of every error that a user can put right."""


class UserError(Exception):
    """A mistake in what the user gave. The command line prints its message alone, and exits with 2."""


class NoForwardModel(UserError):
    """A state that was handed over without its rules cannot be copied or played on."""

    def __str__(self) -> str:
        return "The forward model is withheld: this state can be read, but not copied or advanced."


def printable(text: str) -> str:
    """One line with no control codes, which a stranger's text must not be able to send to a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text.replace("\t", " "))
