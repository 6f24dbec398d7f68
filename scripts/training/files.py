"""Where things are, and how rows are read and written."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
SHIPPED = PROJECT / "models"
OWN_DATA = PROJECT / "data"

Record = dict[str, Any]


class TrainingError(Exception):
    """Something that the user can put right. The message says what."""


def key_of(text: str) -> str:
    """Stand for a text without giving it away, so that labels can be kept for other people's sentences."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def read_records(path: Path) -> list[Record]:
    records = []
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                records += [json.loads(line)] if line.strip() else []
            except json.JSONDecodeError as error:
                raise TrainingError(f"{path}, line {number}: not JSON ({error.msg})") from error
    return records


def write_records(path: Path, records: Iterable[Record]) -> None:
    with whole(path) as draft, draft.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a draft that becomes `path` once written, so an interrupted step never looks finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"draft-{path.name}")
    yield draft
    draft.replace(path)
