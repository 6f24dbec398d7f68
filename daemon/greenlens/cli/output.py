"""Writing to a terminal or a pipe."""

import re
import sys

import click

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Text from a document or a file name, as one line that cannot steer the terminal."""
    return _CONTROL.sub(" ", text)


def complain(subject: str, cause: object) -> None:
    click.echo(plain(f"{subject}: {cause}"), err=True)


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    import msgspec

    # Raw, these three would be line ends to some readers of JSON Lines.
    line = re.sub(b"\xc2\x85|\xe2\x80[\xa8\xa9]", b" ", msgspec.json.encode(value))
    sys.stdout.flush()
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
