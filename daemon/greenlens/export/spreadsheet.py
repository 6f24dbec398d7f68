"""The one CSV writer. What it writes stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

# A cell that starts so is run as a formula, quoted or not. Japanese and Chinese Excel take the wide forms too.
_FORMULA = r"[=+\-@＝＋－＠]"
_RISKY_START = re.compile(rf"[\t\r\n\0]|\s*{_FORMULA}")
# Where lists are separated by semicolons, as in most of Europe, Excel starts a new cell at each of these.
_RISKY_INSIDE = re.compile(rf'(?<=[;\t\r\n])(?="*{_FORMULA})')


def csv_bytes(header: Iterable[str], rows: Iterable[Iterable[object]], *, bom: bool = True) -> bytes:
    """Write UTF-8 CSV. Excel needs the byte order mark to show accents; leave it out for other programs."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return out.getvalue().encode("utf-8-sig" if bom else "utf-8", errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    text = _RISKY_INSIDE.sub("'", value)
    return f"'{text}" if _RISKY_START.match(text) else text
