"""Which pledge in one document is which in another."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from greenlens.records.history import PledgeMatch
from greenlens.records.report import Report

Embed = Callable[[Sequence[str]], NDArray[np.float32]]


def match_pledges(
    before: Report, after: Report, embed: Embed, *, gone: Collection[bytes] | None = None
) -> tuple[PledgeMatch, ...]:
    return ()
