"""The base of every error that a user can put right."""


class UserError(Exception):
    """A mistake in what the user gave. The command line prints its message alone, and exits with 2."""


def printable(text: str) -> str:
    """One line with no control codes, which a stranger's text must not be able to send to a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text.replace("\t", " "))
