"""What a finding tells the reader: why, what would cure it, and the rule of their region."""

from dataclasses import dataclass

from greenlens.judge.lexicon import Span
from greenlens.records.claims import Finding, FindingName, Region

_EU_DIRECTIVE = "https://eur-lex.europa.eu/eli/dir/2005/29/oj"
_EU_AMENDMENT = "https://eur-lex.europa.eu/eli/dir/2024/825/oj"
_US_GUIDES = "https://www.ecfr.gov/current/title-16/part-260"
_UK_CODE = "https://www.gov.uk/government/publications/green-claims-code-making-environmental-claims"


@dataclass(frozen=True)
class _Guidance:
    title: str
    why: str
    cure: str
    eu: str
    us: str
    uk: str


_GUIDANCE: dict[FindingName, _Guidance] = {
    "generic": _Guidance(
        "Broad claim",
        "It asserts a broad benefit, and nothing beside it says what that benefit is.",
        "Say right there what is better for the environment, and by how much.",
        "Annex I 4a",
        "260.4",
        "clear and unambiguous",
    ),
    "offset-neutrality": _Guidance(
        "Neutral by offsets, or unexplained",
        "It calls the climate impact neutral or reduced, and either rests on offsets or does not say how.",
        "State the real cuts in the value chain, and report funded projects apart from the footprint.",
        "Annex I 4c (products); Art. 6 (companies)",
        "260.5",
        "omit no important information",
    ),
    "unplanned-pledge": _Guidance(
        "Pledge without a plan",
        "No interim target, plan or independent check was found for this goal.",
        "Give an interim target, the steps that lead there, and who checks the progress.",
        "Art. 6(2)(d)",
        "260.2",
        "substantiated",
    ),
    "no-baseline": _Guidance(
        "Nothing to compare with",
        "It claims an improvement without saying what it is compared with.",
        "Name the base year or the product that it is compared with.",
        "Art. 7",
        "260.3, 260.17",
        "fair comparisons",
    ),
    "overreach": _Guidance(
        "Whole credited for a part",
        "The claim reads as if it covered the whole, while the small print limits it to a part.",
        "Name the part in the claim itself.",
        "Annex I 4b",
        "260.3",
        "full life cycle",
    ),
    "own-label": _Guidance(
        "Label without a named scheme",
        "It points to a seal or a certificate, but no independent scheme is named.",
        "Name the public or third-party scheme behind it, or drop the label.",
        "Annex I 2a",
        "260.6",
        "truthful and accurate",
    ),
    "legal-minimum": _Guidance(
        "Legal minimum as a feature",
        "It presents as a feature something that the law commonly demands of all such products.",
        "Leave it out, or say that the law requires it.",
        "Annex I 10a",
        "260.9",
        "truthful and accurate",
    ),
    "unqualified-disposal": _Guidance(
        "Disposal without conditions",
        "It says that something breaks down or can be recycled, but not under which conditions.",
        "Say where, how fast or to which standard.",
        "Annex I 4a (biodegradable); Art. 7",
        "260.7, 260.8, 260.12",
        "omit no important information",
    ),
    "unquantified-content": _Guidance(
        "Content without a share",
        "It names recycled, renewable, organic or plant-based content, but not how much of it there is.",
        "Give the share, and the part that it applies to.",
        "Art. 7",
        "260.13, 260.16",
        "clear and unambiguous",
    ),
}


def finding(name: FindingName, span: Span, *, region: Region, is_report: bool) -> Finding:
    guidance = _GUIDANCE[name]
    reference, url = _reference(guidance, region)
    if is_report:  # the rules govern what traders tell consumers, and a report to investors is usually outside them
        reference = f"The test for consumer copy: {reference}"
    return Finding(name, *span, guidance.title, guidance.why, guidance.cure, reference, url)


def _reference(guidance: _Guidance, region: Region) -> tuple[str, str]:
    if region == "US":
        return f"US FTC Green Guides, 16 CFR {guidance.us}", f"{_US_GUIDES}/section-{guidance.us.split(',')[0]}"
    if region == "UK":
        return f"UK CMA Green Claims Code: {guidance.uk}", _UK_CODE
    url = _EU_DIRECTIVE if guidance.eu == "Art. 7" else _EU_AMENDMENT
    return f"EU Unfair Commercial Practices Directive as amended by 2024/825, {guidance.eu}", url
