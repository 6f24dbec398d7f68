"""A sentence as the rules see it: which word lists match, and where."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from greenlens.judge.lexicon import Span, fold, lexicon
from greenlens.records.report import fingerprint

LONGEST = 2_000  # characters that the rules read of one sentence or note; real ones stay far below
_REMEMBERED = 10_000  # sentences: the claims and neighbours of many open pages


@lru_cache(maxsize=_REMEMBERED)
def _known_matches(_fingerprint: bytes, _language: str) -> dict[str, tuple[Span, ...]]:
    """A live page is judged again at each update. This spares the matching, and holds offsets but no text."""
    return {}


class Wording:
    def __init__(self, text: str, language: str) -> None:
        self.text = text[:LONGEST]
        self.lexicon = lexicon(language)
        self._matches = _known_matches(fingerprint(self.text), language)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    def whole(self) -> Span:
        return 0, len(self.text)

    @property
    def length(self) -> int:
        """In letters. A character of Chinese or Japanese counts as three."""
        return len(self.text) * (1 if self.lexicon.spaced else 3)

    def find(self, name: str) -> tuple[Span, ...]:
        spans = self._matches.get(name)
        if spans is None:
            spans = self._matches[name] = self.lexicon.find(name, self.folded)
        return spans

    def has(self, *names: str) -> bool:
        return any(map(self.find, names))

    def which(self, names: Iterable[str]) -> set[str]:
        return set(filter(self.find, names))

    def inside(self, name: str, span: Span) -> list[Span]:
        return [found for found in self.find(name) if span[0] <= found[0] < span[1]]

    def near(self, name: str, span: Span, reach: int) -> list[Span]:
        """Matches at most `reach` letters away."""
        reach = reach if self.lexicon.spaced else reach // 3
        return [found for found in self.find(name) if found[0] - reach <= span[1] and span[0] <= found[1] + reach]

    def clause(self, span: Span) -> Span:
        """The stretch around `span` that no comma, dash or conjunction interrupts."""
        breaks = (*self.find("break_sign"), *self.find("conjunction"))
        start = max((end for _, end in breaks if end <= span[0]), default=0)
        return start, min((begin for begin, _ in breaks if begin >= span[1]), default=len(self.text))

    def words(self, span: Span) -> str:
        return self.folded[span[0] : span[1]]

    def denies(self, span: Span) -> bool:
        """Whether a negation governs the words at `span`."""
        if not self.has("negation", "negation_after"):
            return False
        start, end = self.clause(span)
        before = [found for found in self.near("negation", span, 60) if found[1] <= span[0]]
        after = [found for found in self.near("negation_after", span, 36) if span[1] <= found[0] < end]
        if after or any(found[0] >= start for found in before):
            return True
        # "Not recyclable, compostable or biodegradable": a list carries the negation over its commas.
        return bool(before) and end - start < 40 and bool(self.inside("alternative", (start, end + 24)))

    def affirmed(self, name: str) -> list[Span]:
        return [span for span in self.find(name) if not self.denies(span)]

    def affirms(self, *names: str) -> bool:
        return any(map(self.affirmed, names))
