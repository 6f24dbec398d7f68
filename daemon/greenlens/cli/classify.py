"""`classify`: every head's probabilities for each line of JSON."""

import json
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import click

from greenlens import limits
from greenlens.cli import options
from greenlens.cli.output import complain, print_json
from greenlens.errors import GreenlensError


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@options.model_dir
def classify(file: BufferedReader, model_dir: Path) -> None:
    """Label JSON Lines such as {"text": "…"}, from FILE or standard input.

    Prints one line for each, in order, and stores nothing.
    """
    from greenlens.infer.model import Model
    from greenlens.language import own_language

    model = Model(model_dir)
    failed = False
    for batch in _batches(file):
        parsed = [(number, _text(line)) for number, line in batch]
        readings = iter(model.read([text for _, text in parsed if isinstance(text, str)]))
        for number, text in parsed:
            if isinstance(text, GreenlensError):
                failed = True
                complain(f"{getattr(file, 'name', '<stdin>')}, line {number}", text)
                print_json({"error": {"code": text.code, "message": text.message}})
                continue
            reading = next(readings)
            heads = model.heads.describe(reading.labels, reading.p)
            if (code := own_language(text, model.languages)) not in (None, *model.languages):
                heads["unread"] = {"language": code}
            print_json(heads)
    raise SystemExit(int(failed))


def _batches(file: BufferedReader) -> Iterator[list[tuple[int, bytes]]]:
    """The numbered lines that have arrived so far, so that a caller who waits for each answer gets it."""
    done = 0
    while chunk := file.read1(1 << 16):
        lines = (chunk if chunk.endswith(b"\n") else chunk + file.readline()).splitlines()
        yield [(number, line) for number, line in enumerate(lines, start=done + 1) if line.strip()]
        done += len(lines)


def _text(line: bytes) -> str | GreenlensError:
    from greenlens.normalise import normalise

    try:
        row = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return GreenlensError("bad-request", "This is not UTF-8. Save the file with that encoding.")
    except (ValueError, RecursionError):
        return GreenlensError("bad-request", 'This is not a line of JSON such as {"text": "…"}.')
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        return GreenlensError("bad-request", 'This line has no string under "text".')
    if len(row["text"]) > limits.TEXT_CHARACTERS:
        return GreenlensError("too-large", f"The text is longer than {limits.TEXT_CHARACTERS:,} characters.")
    return normalise(row["text"])
