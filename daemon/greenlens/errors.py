"""The one kind of error that users see. Callers branch on its code and show its message."""

from http import HTTPStatus

_STATUS = {
    "unauthorised": HTTPStatus.UNAUTHORIZED,
    "forbidden": HTTPStatus.FORBIDDEN,
    "not-found": HTTPStatus.NOT_FOUND,
    "bad-request": HTTPStatus.BAD_REQUEST,
    "too-large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "busy": HTTPStatus.SERVICE_UNAVAILABLE,
    "storage": HTTPStatus.INSUFFICIENT_STORAGE,
}


class GreenlensError(Exception):
    """A failure with a stable code (listed in docs/http.md) and one line that gives the cause and the way out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @property
    def status(self) -> HTTPStatus:
        return _STATUS.get(self.code, HTTPStatus.UNPROCESSABLE_ENTITY)
