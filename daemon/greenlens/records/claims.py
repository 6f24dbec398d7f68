"""What judging says about a claim."""

from typing import Literal

from msgspec import Struct

Region = Literal["EU", "US", "UK"]
Verdict = Literal["flagged", "unsupported", "checkable"]
FindingName = Literal[
    "generic",
    "offset-neutrality",
    "unplanned-pledge",
    "no-baseline",
    "overreach",
    "own-label",
    "legal-minimum",
    "unqualified-disposal",
    "unquantified-content",
]


class Finding(Struct, frozen=True):
    """Wording that lacks support. Offsets count code points in the sentence's `text`."""

    name: FindingName
    start: int
    end: int
    title: str
    why: str
    cure: str
    reference: str
    url: str


class Evidence(Struct, frozen=True):
    """A sentence elsewhere in the document that bears on a claim."""

    index: int
    text: str
    page: int | None


class Pledge(Struct, frozen=True):
    """A target, as its sentence states it."""

    index: int
    what: str
    amount: str | None  # as written: "42%", "net zero"
    percent: float | None  # 100 for net zero
    year: int | None
    base_year: int | None
    scopes: tuple[int, ...]
    interim: bool
    plan: bool
    checked: bool  # an independent check is named
    passed: bool  # the year was over when the document was read


class RiskCounts(Struct, frozen=True):
    """The counts that the greenwashing risk is worked out from. A repeated claim counts once."""

    flagged: int = 0
    unsupported: int = 0
    checkable: int = 0
    partly_checked: int = 0  # no finding, but not every rule could run; not in the counts above
    quoted: int = 0  # someone else's words; not scored
    few: bool = False  # too few claims for the score to mean much


class Review(Struct, frozen=True):
    """What the user decided about a claim."""

    status: Literal["done", "ignored", "not-a-claim"]
    note: str = ""
