"""A request that is turned down. Bad input of any other kind is a `HalmaError`, and answers 422."""

from http import HTTPStatus

from halma.errors import HalmaError

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class RefusedError(HalmaError):
    """A reason for the user, with the status that goes with it."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status
        self.headers = _HEADERS.get(status)
