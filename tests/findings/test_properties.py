"""The risk formula, and what holds of the rules on any input."""

import re
from re import _parser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import greenlens
from greenlens.judge.findings import RULES
from greenlens.judge.lexicon import fold, languages, lexicon
from greenlens.judge.risk import greenwashing_risk
from greenlens.judge.verdicts import judge_claims
from greenlens.judge.wording import LONGEST
from greenlens.records.claims import Review
from greenlens.records.labels import Labels
from greenlens.records.report import Sentence

KINDS = ["generic", "neutrality", "pledge", "comparison", "label", "free-of", "disposal", "content"]
CURES = {
    "Our jacket is eco-friendly.": "It is made of 80% recycled wool.",
    "We will be net zero by 2040.": "The SBTi has validated this target.",
    "This bottle uses 30% less plastic.": "That is compared with our 2020 bottle.",
    "Our cups are compostable.": "They break down in 12 weeks in industrial composting under EN 13432.",
    "Our socks are made with recycled cotton.": "The recycled share is 60%.",
    "All our offices run on wind power.": "That is 100% of our electricity in 2024.",
    "Our pens are made of 70% recycled plastic.": "That is verified under the Global Recycled Standard.",
}
WORDS = (
    "eco-friendly|not|recyclable|30%|less|plastic|by 2030|net zero|we will|certified by|only|lining|(|)|,|:|?|“|and|"
    "recycled cotton|CFC-free|Scope 1-3|since 2019|İ|ß|🌍|klimaneutral|sans|halve|1 000,5 tonnes|削減|环保|％"
)


def claim(text, index=0, language="en", kinds=(), **fields):
    place = {"index": index, "block": index, "page": None, "start": 0, "end": len(text)}
    return Sentence(text=text, language=language, labels=Labels(claim=True, kinds=tuple(kinds)), **place, **fields)


def judged(sentences, kind="page"):
    embeddings = np.full((len(sentences), 4), 0.4, np.float32)  # everything is similar to everything
    return judge_claims(sentences, embeddings, region="EU", kind=kind, year=2026)[0]


def test_the_risk_can_be_worked_out_from_the_counts():
    verdicts = ["flagged", "flagged", "unsupported", "checkable"]
    risk, counts = greenwashing_risk([claim(f"Claim {i}", verdict=verdict) for i, verdict in enumerate(verdicts)])
    assert (risk, counts.flagged, counts.unsupported, counts.checkable, counts.few) == (63, 2, 1, 1, True)


def test_no_claims_give_no_score():
    assert greenwashing_risk([])[0] is None


def test_a_repeated_claim_counts_once_and_a_dismissed_one_not_at_all():
    copies = [claim("Eco-friendly!", verdict="flagged"), claim("eco friendly", verdict="flagged")]
    dismissed = claim("Green tea", verdict="flagged", review=Review("not-a-claim"))
    assert greenwashing_risk([*copies, dismissed, claim("50% recycled", verdict="checkable")])[0] == 50


@settings(max_examples=40)
@given(st.lists(st.sampled_from(list(CURES)), min_size=1, unique=True), st.data(), st.booleans())
def test_adding_support_never_raises_the_risk(texts, data, as_footnote):
    backed = data.draw(st.sets(st.sampled_from(texts)))
    added = data.draw(st.sampled_from(texts))

    def risk(supported):
        joint = "*\n\n*" if as_footnote else " "
        blocks = [f"{text}{joint}{CURES[text]}" if text in supported else text for text in texts]
        return greenlens.analyse_text("\n\n".join(blocks)).scores.greenwashing_risk

    assert risk(backed | {added}) <= risk(backed)


@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


texts = st.lists(st.sampled_from(WORDS.split("|")) | st.text(min_size=1, max_size=4), min_size=1, max_size=14).map(
    " ".join
)
sentences = st.builds(
    claim,
    texts,
    language=st.sampled_from([*sorted(languages()), "pt"]),
    kinds=st.sets(st.sampled_from(KINDS)),
    kind=st.sampled_from(["text", "heading", "bullet", "footnote"]),
    footnotes=st.lists(texts, max_size=2).map(tuple),
)


@settings(max_examples=150)
@given(st.lists(sentences, max_size=4), st.sampled_from(["page", "pdf"]))
def test_any_claim_gets_a_verdict_and_spans_inside_its_text(drawn, kind):
    numbered = [replace(sentence, index=100 + place, block=place) for place, sentence in enumerate(drawn)]
    result = judged(numbered, kind)
    assert result == judged(numbered, kind)
    for sentence in result:
        assert (sentence.verdict == "flagged") == bool(sentence.findings)
        assert all(0 <= finding.start < finding.end <= len(sentence.text) for finding in sentence.findings)
        assert all(each.index >= 100 and each.index != sentence.index for each in sentence.evidence)


def test_an_endless_sentence_is_partly_checked():
    [sentence] = judged([claim("no 30% less recycled " * LONGEST)])
    assert sentence.partly_checked


@pytest.mark.parametrize("language", sorted(languages()))
def test_every_pattern_has_a_bounded_width_and_matches_something(language):
    """A pattern that can span only so many characters takes time linear in the text."""
    lists = lexicon(language)
    for name in lists.names():
        source = lists.pattern(name).pattern
        assert not re.search(r"(?<!\\)[*+]|,\}", re.sub(r"\[[^\]]*\]", "", source)), name
        assert _parser.parse(source).getwidth()[1] < 500, name
        assert not lists.find(name, " "), name


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "no"])
def test_five_languages_run_every_rule(language):
    assert all(lexicon(language).covers("negation", *rule.needs) for rule in RULES)
