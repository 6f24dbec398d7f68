"""The model's outputs: one column per label, in the order of models/heads.json."""

import json
from itertools import accumulate

from training.files import SHIPPED

SPEC = json.loads((SHIPPED / "heads.json").read_text(encoding="utf-8"))
WINDOW: int = SPEC["window"]
LANGUAGES: list[str] = SPEC["languages"]
LABELS: dict[str, list[str]] = {head: spec["labels"] for head, spec in SPEC["heads"].items()}
EXCLUSIVE = [head for head, spec in SPEC["heads"].items() if spec["exclusive"]]
COLUMNS = [f"{head}:{label}" for head, labels in LABELS.items() for label in labels]
SPANS = {
    head: slice(end - len(labels), end)
    for (head, labels), end in zip(LABELS.items(), accumulate(map(len, LABELS.values())), strict=True)
}

# Some sets do not tell the two social types apart. Their label goes in one more column, which either type satisfies.
SOCIAL = "social"
SOCIAL_TYPES = [COLUMNS.index("esg_type:social_capital"), COLUMNS.index("esg_type:human_capital")]


def _span(first: str, last: str) -> slice:
    return slice(COLUMNS.index(first), COLUMNS.index(last) + 1)


# Everything that a row may label: a column, a whole head, or one pillar of the risks.
PLACES: dict[str, slice] = {
    **{name: slice(i, i + 1) for i, name in enumerate([*COLUMNS, SOCIAL])},
    **SPANS,
    "environmental risks": _span("risks:waste-management", "risks:land-acquisition-and-resettlement-e"),
    "social risks": _span("risks:indigenous-people", "risks:supply-chain-social"),
    "governance risks": _span("risks:economic-crime", "risks:supply-chain-economic-governance"),
}
