"""A guess at whose report a document is, and for which year."""

import re
from collections.abc import Sequence

from greenlens.records.report import Sentence
from greenlens.records.scorecard import Identity

_YEAR = re.compile(r"(?<!\d)(?:199|20[0-4])\d(?!\d)")


def guess_identity(sentences: Sequence[Sentence], *, title: str) -> Identity:
    year = _YEAR.search(" ".join([title, *(sentence.text for sentence in sentences[:10])]))
    return Identity(year=int(year[0]) if year else None)
