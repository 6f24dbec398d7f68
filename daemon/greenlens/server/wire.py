"""JSON in and out. Every field of a request is checked against its type here."""

import json
import re
from typing import TypeVar

import msgspec
from flask import Response, request

from greenlens.errors import GreenlensError
from greenlens.normalise import well_formed

T = TypeVar("T")

_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def body(shape: type[T]) -> T:
    data = request.get_data(cache=False)
    try:
        if _ESCAPED_SURROGATE.search(data):  # a page may hold a lone one, which msgspec refuses
            data = well_formed(json.dumps(json.loads(data), ensure_ascii=False)).encode()
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise GreenlensError("bad-request", f"The request's JSON is not valid: {error}") from error


def query(shape: type[T]) -> T:
    try:
        return msgspec.convert(request.args.to_dict(), shape, strict=False)
    except msgspec.ValidationError as error:
        raise GreenlensError("bad-request", f"The request's query is not valid: {error}") from error


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def failure(error: GreenlensError) -> dict[str, str]:
    return {"code": error.code, "message": error.message}
