"""How each labelled set is scored."""

from collections.abc import Callable
from dataclasses import dataclass

from greenlens.records.labels import Labels
from training.files import Record
from training.measures import Measure, Pair, accuracy, macro_f1, weighted_f1

Probabilities = dict[str, float]
Judge = Callable[[Record, Labels, Probabilities], Pair | None]  # None leaves the row out


@dataclass(frozen=True, slots=True)
class ScoredSet:
    folder: str
    title: str
    judge: Judge
    measure: Measure = macro_f1


def both_classes(said: Callable[[Labels], object]) -> Judge:
    return lambda row, labels, _: ([row["label"]], [said(labels)])


def has_type(*types: str) -> Judge:
    return both_classes(lambda labels: any(kind in labels.esg_type for kind in types))


def claim_pair(truth: bool, said: bool) -> Pair:
    """Only claims are a class here, so a weighted F1 is the F1 of claims."""
    return ["claim"] * truth, ["claim"] * said


def claims(field: str) -> Judge:
    return lambda row, labels, _: None if row[field] is None else claim_pair(row[field], labels.claim)


def accused(row: Record, labels: Labels, _: Probabilities) -> Pair | None:
    """An accused claim is a claim. The other rows were merely not accused."""
    return claim_pair(True, labels.claim) if row["label"] else None


def two_impacts(row: Record, _: Labels, p: Probabilities) -> Pair | None:
    classes = ("opportunity", "risk")
    return ([row["label"]], [max(classes, key=lambda c: p[f"impact:{c}"])]) if row["label"] in classes else None


def sentiment(row: Record, labels: Labels, _: Probabilities) -> Pair | None:
    return None if row["label"] == "not_esg" else ([row["label"]], [labels.sentiment])


def top_goal(row: Record, _: Labels, p: Probabilities) -> Pair:
    return [row["label"]], [f"sdg-{max(range(1, 18), key=lambda goal: p[f'sdg:{goal}'])}"]


def named_goal(row: Record, labels: Labels, _: Probabilities) -> Pair:
    return [row["label"]], [int(row["sdg"].removeprefix("sdg-")) in labels.sdg]


def listed(field: str, head: str) -> Judge:
    return lambda row, labels, _: None if row[field] is None else (row[field], getattr(labels, head))


def shade(row: Record, labels: Labels, _: Probabilities) -> Pair | None:
    return None if row["shade"] is None else ([row["shade"]], [labels.shade])


SCORED = [
    ScoredSet("claim", "macro F1", both_classes(lambda labels: labels.claim)),
    ScoredSet("claim-tweets", "macro F1", both_classes(lambda labels: labels.claim)),
    ScoredSet("web-claims", "F1 of claims", claims("label"), weighted_f1),
    ScoredSet("environmental", "macro F1", has_type("environmental")),
    ScoredSet("social", "macro F1", has_type("social_capital", "human_capital")),
    ScoredSet("governance", "macro F1", has_type("governance")),
    ScoredSet("specificity", "macro F1", both_classes(lambda labels: labels.specificity)),
    ScoredSet("commitment", "macro F1", both_classes(lambda labels: labels.commitment)),
    ScoredSet("climate-sentiment", "impact, macro F1", both_classes(lambda labels: labels.impact)),
    *(ScoredSet(f"impact-{lang}", "two classes, weighted F1", two_impacts, weighted_f1) for lang in ("en", "fr", "zh")),
    ScoredSet("esg-sentiment-ja", "ESG rows, macro F1", sentiment),
    ScoredSet("sdg", "top goal, weighted F1", top_goal, weighted_f1),
    ScoredSet("sdg-benchmark", "accuracy", named_goal, accuracy),
    ScoredSet("report-sentences", "F1 of claims", claims("claim"), weighted_f1),
    ScoredSet("report-sentences", "type, macro F1", listed("esg_type", "esg_type")),
    ScoredSet("report-sentences", "shade, weighted F1", shade, weighted_f1),
    ScoredSet("risks", "weighted F1", listed("labels", "risks"), weighted_f1),
    ScoredSet("brand-criteria", "weighted F1", listed("labels", "criteria"), weighted_f1),
    ScoredSet("financial-sentiment", "macro F1", sentiment),
    ScoredSet("net-zero", "macro F1", both_classes(lambda labels: labels.target)),
    ScoredSet("substantiation", "macro F1", both_classes(lambda labels: labels.substantiation)),
    ScoredSet("accused-claims", "accused rows seen as claims", accused, accuracy),
]
