"""The HTML report: one file with no scripts, which loads nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from greenlens.export import words
from greenlens.judge.risk import is_counted, standing
from greenlens.records.report import Report, Sentence
from greenlens.records.scorecard import Indexes, SdgIndex

_TEMPLATES = Environment(
    loader=PackageLoader("greenlens.export"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["thousands"] = "{:,}".format


class Figures:
    """The numbers that the template has shown, and their sentences.

    Each sentence is written once, with the ids of its figures as classes. A link to a figure makes it the page's
    `:target`, and a style rule then shows its sentences. So the file needs no script and grows only with the text.
    """

    def __init__(self) -> None:
        self.captions: dict[str, str] = {}
        self.of_sentence: dict[int, list[str]] = defaultdict(list)

    def add(self, caption: str, indexes: Indexes) -> str:
        name = f"f{len(self.captions)}"
        self.captions[name] = caption
        for index in indexes:
            self.of_sentence[index].append(name)
        return name


def report_html(report: Report, sdg_index: SdgIndex | None) -> bytes:
    claims: dict[str, list[Sentence]] = defaultdict(list)
    for claim in report.claims:
        claims[standing(claim) if is_counted(claim) else "dismissed"].append(claim)
    findings: dict[str, dict[int, None]] = defaultdict(dict)
    for claim in claims["flagged"]:
        for finding in claim.findings or ():
            findings[finding.title][claim.index] = None
    commonest = Counter({title: len(indexes) for title, indexes in findings.items()}).most_common()
    page = _TEMPLATES.get_template("report.html.jinja").render(
        report=report,
        card=report.scores.scorecard,
        sdg_index=sdg_index,
        claims=claims,
        findings=[(title, tuple(findings[title])) for title, _ in commonest],
        by_index={sentence.index: sentence for sentence in report.sentences},
        figures=Figures(),
        words=words,
        marked=_marked,
    )
    return page.encode(errors="replace")


def _marked(claim: Sentence) -> Iterator[tuple[str, bool]]:
    """Cut a claim into stretches, and say of each whether a finding points at it. Findings may overlap."""
    spans = [(finding.start, finding.end) for finding in claim.findings or ()]
    for start, end in pairwise(sorted({0, len(claim.text)}.union(*spans))):
        yield claim.text[start:end], any(first <= start < last for first, last in spans)
