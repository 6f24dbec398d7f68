"""Joins the stages in two steps: label blocks as they arrive, then judge the document so far."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from greenlens import language, limits
from greenlens.errors import GreenlensError
from greenlens.infer.encoder import Encoder
from greenlens.infer.heads import Floats
from greenlens.infer.model import Reading
from greenlens.judge import RULES_VERSION
from greenlens.judge.risk import greenwashing_risk
from greenlens.judge.scorecard import score
from greenlens.judge.verdicts import judge_claims
from greenlens.normalise import normalise
from greenlens.records.blocks import Block, DocumentKind, Segment, Unread
from greenlens.records.claims import Pledge, Region
from greenlens.records.labels import Labels
from greenlens.records.report import Report, Scores, Sentence
from greenlens.segment import segment
from greenlens.segment.footnotes import tie

_STRIDE = 64  # sentences between two chances to give way or be cancelled: about 40 ms
_NO_TEXT = Unread(
    "no-text", "No text was found. If scripts build this page, open it in the browser and check it there."
)


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Origin(Struct, frozen=True, kw_only=True):
    """What is known of a document apart from its text."""

    kind: DocumentKind
    title: str = ""
    url: str | None = None
    region: Region = "EU"
    language: str | None = None
    page_count: int | None = None
    content_hash: str | None = None  # a live page has no bytes, so its text is hashed
    id: str = field(default_factory=new_id)
    read_at: str = field(default_factory=now)


class Analysed(Struct, frozen=True):
    report: Report
    embeddings: Floats  # a row for each sentence


class _Line(Struct, frozen=True):
    """A labelled sentence that has no place in a report yet."""

    block: Block
    segment: Segment
    language: str | None
    reading: Reading | None  # None in a language that the model does not cover


class Analysis:
    """One document being read."""

    def __init__(self, origin: Origin, encoder: Encoder, *, checkpoint: Callable[[], None] = lambda: None) -> None:
        """`checkpoint` is called between short stretches of work. It may wait, or raise to end the analysis."""
        self.origin = origin
        self.characters = 0
        self._encoder = encoder
        self._checkpoint = checkpoint
        self._covered = encoder.model.languages
        self._lines: dict[int, list[_Line]] = {}
        self._readings: dict[str, Reading] = {}

    def add(self, blocks: Sequence[Block]) -> None:
        """Label new blocks. One with a known id replaces the old."""
        self.remove(block.id for block in blocks)
        if self.characters + sum(len(block.text) for block in blocks) > limits.TEXT_CHARACTERS:
            raise GreenlensError(
                "too-large", f"The text is longer than {limits.TEXT_CHARACTERS:,} characters. Split it."
            )
        waiting: list[tuple[Block, Segment]] = []
        for block in {block.id: block for block in blocks}.values():
            waiting += [(block, each) for each in segment(block)]
            if len(waiting) >= _STRIDE:
                self._label(waiting)
                waiting = []
        self._label(waiting)

    def remove(self, ids: Iterable[int]) -> None:
        for line in chain.from_iterable([self._lines.pop(each, []) for each in ids]):
            self.characters -= len(line.segment.text)
            self._readings.pop(line.segment.text, None)

    def adopt(self, other: "Analysis", ids: Iterable[int]) -> None:
        """Take blocks that another analysis has labelled."""
        for each in ids:
            if each in other._lines and each not in self._lines:
                self._lines[each] = other._lines[each]
                self.characters += sum(len(line.segment.text) for line in self._lines[each])

    def retitle(self, title: str) -> None:
        self.origin = replace(self.origin, title=title)

    def claims_in(self, block: int) -> set[str]:
        return {line.segment.text for line in self._lines.get(block, []) if line.reading and line.reading.labels.claim}

    def _label(self, cut: Sequence[tuple[Block, Segment]]) -> None:
        for start in range(0, len(cut), _STRIDE):
            self._checkpoint()
            stride = cut[start : start + _STRIDE]
            own = [language.own_language(each.text, self._covered) for _, each in stride]
            readable = (
                each.text for (_, each), code in zip(stride, own, strict=True) if code in (None, *self._covered)
            )
            new = [text for text in readable if text not in self._readings]
            self._readings.update(zip(new, self._encoder.read(new), strict=True))
            for (block, each), code in zip(stride, own, strict=True):
                self._lines.setdefault(block.id, []).append(_Line(block, each, code, self._readings.get(each.text)))
                self.characters += len(each.text)

    def provisional_claims(self, first: int) -> list[Sentence]:
        """The claims from sentence `first` on, judged without the text before them. Safe while `add` runs."""
        lines = list(chain.from_iterable(list(self._lines.values())))[first:]
        sentences, _, _ = self._judge(lines, self._language(lines), first)
        return [sentence for sentence in sentences if sentence.labels.claim]

    def report(self, *, unread: Iterable[Unread] = (), complete: bool = True, without: Iterable[int] = ()) -> Analysed:
        left_out = set(without)
        groups = (lines for block, lines in self._lines.items() if block not in left_out)
        lines = list(chain.from_iterable(sorted(groups, key=lambda lines: lines[0].block.position)))
        main_language = self._language(lines)
        sentences, pledges, embeddings = self._judge(lines, main_language, 0)
        gaps = _merged([*unread, *_unread_languages(sentences)]) or (() if lines or not complete else (_NO_TEXT,))
        origin = self.origin
        title = normalise(origin.title)[:300]
        report = Report(
            id=origin.id,
            title=title,
            url=origin.url,
            kind=origin.kind,
            language=main_language,
            region=origin.region,
            read_at=origin.read_at,
            content_hash=origin.content_hash or content_hash("\n".join(each.text for each in sentences).encode()),
            model=self._encoder.model.version,
            rules=RULES_VERSION,
            page_count=origin.page_count,
            sentence_count=len(sentences),
            complete=complete,
            unread=gaps,
            scores=Scores(
                *greenwashing_risk(sentences), score(sentences, title=title, page_count=origin.page_count, unread=gaps)
            ),
            pledges=pledges,
            sentences=tuple(sentences),
        )
        return Analysed(report, embeddings)

    def _language(self, lines: Sequence[_Line]) -> str:
        texts, own = [line.segment.text for line in lines], [line.language for line in lines]
        return language.document_language(texts, own, declared=self.origin.language, covered=self._covered)

    def _judge(
        self, lines: Sequence[_Line], main_language: str, first: int
    ) -> tuple[list[Sentence], tuple[Pledge, ...], Floats]:
        blank = np.zeros(self._encoder.model.width, np.float16)
        rows = [line.reading.embedding if line.reading else blank for line in lines]
        embeddings = np.array(rows, np.float16).reshape(len(lines), len(blank)).astype(np.float32)
        origin = self.origin
        sentences = list(self._sentences(lines, main_language, first))
        year = int(origin.read_at[:4])
        return *judge_claims(sentences, embeddings, region=origin.region, kind=origin.kind, year=year), embeddings

    def _sentences(self, lines: Sequence[_Line], main_language: str, first: int) -> Iterator[Sentence]:
        segments = [line.segment for line in lines]
        pages = [line.segment.boxes[0].page if line.segment.boxes else line.block.page for line in lines]
        notes = tie(segments, [line.block.id for line in lines], pages)
        in_notes = {place for found in notes.values() for note in found for place in note}
        for place, line in enumerate(lines):
            code = language.sentence_language(line.language, main_language)
            reading = line.reading if code in self._covered else None
            yield Sentence(
                index=first + place,
                text=line.segment.text,
                page=pages[place],
                block=line.block.id,
                start=line.segment.start,
                end=line.segment.end,
                language=code,
                labels=reading.labels if reading else Labels(),
                confidence=reading.confidence if reading else {},
                kind="footnote" if place in in_notes else line.block.kind,
                boxes=line.segment.boxes,
                links=line.segment.links,
                marks=tuple(mark.names[0] for mark in line.segment.marks if mark.names),
                footnotes=tuple(" ".join(segments[i].text for i in note) for note in notes.get(place, ())),
                quoted=line.block.quoted,
                tucked=line.block.tucked,
                unread=reading is None,
            )


def _unread_languages(sentences: Sequence[Sentence]) -> Iterator[Unread]:
    by_language: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        if sentence.unread:
            by_language[sentence.language].append(sentence)
    for code, found in by_language.items():
        count = "1 sentence" if len(found) == 1 else f"{len(found):,} sentences"
        message = f"The model does not cover {language.name_of(code)}: {count} could not be checked."
        yield Unread("language", message, tuple(each.page for each in found if each.page))


def _merged(parts: Iterable[Unread]) -> tuple[Unread, ...]:
    pages: dict[tuple[str, str], set[int]] = defaultdict(set)
    for part in parts:
        pages[part.reason, part.message].update(part.pages)
    return tuple(Unread(*cause, tuple(sorted(numbers))) for cause, numbers in pages.items())


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
