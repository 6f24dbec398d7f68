"""A claim with its surroundings: its block, the blocks beside it and its footnotes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from greenlens.judge.wording import Wording
from greenlens.records.claims import Region
from greenlens.records.report import Sentence

TOPICS = ("climate", "waste", "water", "nature")
_SUBJECTS = ("packaging", "premises", "delivery")  # what a neighbour may turn to, away from the claim's subject
_AFTER, _BEFORE = 4, 2  # sentences
_MOST_NOTES = 8
_LEAFLET = 4  # pages


@dataclass(frozen=True)
class Document:
    sentences: Sequence[Sentence]
    region: Region
    is_pdf: bool
    year: int

    @cached_property
    def is_report(self) -> bool:
        """A PDF of a few pages is a leaflet or a label sheet, and is read like any other copy."""
        return self.is_pdf and (self.sentences[-1].page or 0) > _LEAFLET


class Passage:
    def __init__(self, document: Document, place: int) -> None:
        self.document = document
        self.place = place
        self.sentence = document.sentences[place]
        self.claim = self._wording(self.sentence)

    def is_kind(self, kind: str, *, confidence: float = 0.0) -> bool:
        """Whether the model takes the claim for this kind."""
        return kind in self.sentence.labels.kinds and self.sentence.confidence.get(f"kinds:{kind}", 1.0) >= confidence

    @cached_property
    def notes(self) -> list[Wording]:
        """Its footnotes, and small print right after a claim that has no mark."""
        texts = list(self.sentence.footnotes[:_MOST_NOTES])
        if not texts and self.sentence.kind != "footnote":
            following = self.document.sentences[self.place + 1 : self.place + 2]
            earlier = self.document.sentences[max(0, self.place - _AFTER) : self.place]
            if not self.document.is_pdf and not any(other.marks for other in earlier):
                texts = [note.text for note in following if note.kind == "footnote"]
        return [Wording(text, self.sentence.language) for text in texts]

    @cached_property
    def following(self) -> list[Sentence]:
        return list(self._walk(1, _AFTER))

    @cached_property
    def after(self) -> list[Wording]:
        return [self._wording(sentence) for sentence in self.following]

    @cached_property
    def before(self) -> list[Wording]:
        return [self._wording(sentence) for sentence in self._walk(-1, _BEFORE)]

    @property
    def next_in_block(self) -> Sentence | None:
        following = next(self._walk(1, 1), None)
        return following if following is not None and following.block == self.sentence.block else None

    @property
    def own(self) -> list[Wording]:
        """The claim and its notes, which are about it beyond doubt."""
        return [self.claim, *self.notes]

    @property
    def beside(self) -> list[Wording]:
        return [*self.after, *self.before]

    def on_topic(self, other: Wording) -> bool:
        """False where both name a topic, such as water or waste, and share none."""
        theirs = other.which(TOPICS)
        return not theirs or not (ours := self.claim.which(TOPICS)) or bool(ours & theirs)

    def on_subject(self, other: Wording) -> bool:
        """False where a neighbour turns to the box, the office or the vans and the claim did not speak of them."""
        if other.has("aside"):
            return False
        theirs = other.which(_SUBJECTS)
        if not theirs or other.has("explains"):
            return True
        return bool(theirs & self.claim.which(_SUBJECTS)) or self.claim.has("firm")

    def _wording(self, sentence: Sentence) -> Wording:
        return Wording(sentence.text, sentence.language)

    def _walk(self, step: int, most: int) -> Iterator[Sentence]:
        """Sentences on one side, as far as the next block. A list counts as one block. A heading opens a section."""
        sentences = self.document.sentences
        last, crossed = self.sentence, 0
        if step < 0 and last.kind == "heading":
            return
        for place in range(self.place + step, self.place + step * (most + 1), step):
            if not 0 <= place < len(sentences):
                return
            sentence = sentences[place]
            if sentence.block != last.block and not _same_list(sentence, last):
                crossed += 1
            opens_section = step > 0 and sentence.kind == "heading" and last.kind != "heading"
            if crossed > 1 or opens_section:
                return
            if sentence.kind != "footnote" or self.sentence.kind == "footnote":
                yield sentence
            last = sentence


def _same_list(one: Sentence, other: Sentence) -> bool:
    """Bullets, table cells and the short lines of a label or a data sheet read as one block."""
    return all(s.kind in ("bullet", "cell") or (len(s.text) < 60 and not s.text.endswith(".")) for s in (one, other))
