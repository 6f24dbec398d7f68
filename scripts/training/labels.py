"""Turn a data set's own labels into targets for our heads."""

from collections.abc import Callable, Iterable, Mapping

from training.files import Record
from training.heads import EXCLUSIVE, LABELS, SOCIAL

# A place (see heads.PLACES) to its target and weight. Later entries overrule earlier ones; what is left out is unknown.
Labels = dict[str, tuple[float, float]]
Labeller = Callable[[Record], Labels]

# The weight of a "no" that a set implies without saying it, such as the goals that an excerpt was not judged on.
WEAK = 0.15
# Marks on pages rest on this one column, which would otherwise count for no more than one of the 46 risks.
CLAIM_WEIGHT = 2.0
TAGS = ("esg_type", "sdg", "risks", "criteria")


def none_of(*places: str, weight: float = WEAK) -> Labels:
    return dict.fromkeys(places, (0.0, weight))


def some_of(head: str, labels: Iterable[object], *, others: float = 1.0) -> Labels:
    return none_of(head, weight=others) | {f"{head}:{label}": (1.0, 1.0) for label in labels}


def claim(value: bool) -> Labels:
    return {"claim": (float(value), CLAIM_WEIGHT)} | ({} if value else none_of("kinds"))


def yes_or_no(head: str) -> Labeller:
    return lambda record: {head: (float(record["label"]), 1.0)}


def one_of(head: str) -> Labeller:
    return lambda record: some_of(head, [record["label"]])


def claims(record: Record) -> Labels:
    return claim(record["label"])


def pillar(name: str) -> Labeller:
    """A sentence that is not about a pillar holds none of its risks."""
    column, risks = SOCIAL if name == "social" else f"esg_type:{name}", f"{name} risks"
    return lambda record: {column: (float(record["label"]), 1.0)} | ({} if record["label"] else none_of(risks))


def opportunity_or_risk(record: Record) -> Labels:
    """These sets have no neutral class, so that column stays unknown and is left out of the softmax."""
    if record["label"] not in ("opportunity", "risk"):
        return {}
    return {f"impact:{label}": (float(label == record["label"]), 1.0) for label in ("opportunity", "risk")}


def esg_sentiment(record: Record) -> Labels:
    if record["label"] == "not_esg":
        return some_of("sentiment", ["neutral"])
    return some_of("sentiment", [record["label"]])


def goals(record: Record) -> Labels:
    named = record["labels"] if "labels" in record else [record["label"]]
    return some_of("sdg", [goal.removeprefix("sdg-") for goal in named], others=WEAK)


def rejected_goal(record: Record) -> Labels:
    return none_of(record["sdg"].replace("-", ":"), weight=1.0)


def official_goal(record: Record) -> Labels:
    return some_of("sdg", [record["goal"]], others=WEAK) | claim(False)


def esg_type(types: Mapping[str, str | None]) -> Labeller:
    """Map a set's classes to a type, or to None for a class that has none. Other classes say nothing."""

    def label(record: Record) -> Labels:
        if record["label"] not in types:
            return {}
        if (kind := types[record["label"]]) is None:
            return none_of(*TAGS, SOCIAL, weight=2 * WEAK)
        return some_of("esg_type", [kind], others=2 * WEAK)

    return label


def our_own(record: Record) -> Labels:
    """Our rows name the heads themselves. A head that is missing or null is unknown."""
    labels = none_of("risks", "sdg") if record.get("esg_type") == [] else {}
    for head in LABELS:
        if (value := record.get(head)) is None:
            continue
        if head == "claim":
            labels |= claim(value)
        else:
            labels |= some_of(head, [value] if head in EXCLUSIVE else value)
    return labels
