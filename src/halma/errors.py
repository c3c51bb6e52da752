"""The errors that bad input raises. Their messages are written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class HalmaError(ValueError):
    """Input that cannot be used."""


class NotationError(HalmaError):
    """Text that is not a move, position, record, puzzle or set of rules."""


class IllegalMoveError(HalmaError):
    """A well-formed move that the rules forbid."""


def quoted(text: object, most: int = 40) -> str:
    """A user's text as it may appear in a message: short, on one line, without control codes."""
    whole = str(text)
    return repr(whole if len(whole) <= most else whole[:most] + "...")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any error of ours that is raised inside."""
    try:
        yield
    except HalmaError as error:
        raise type(error)(f"{place}: {error}") from None
