"""Real text that is not about green marketing (news, debates, reviews), from the corpora of the NLTK data package."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from greenlens.segment.boundaries import cut
from training.files import Record, TrainingError, key_of


class Corpus(NamedTuple):
    files: str
    lang: str
    most: int


_PARLIAMENT = {"en": "english", "de": "german", "fr": "french", "es": "spanish", "it": "italian", "nl": "dutch"}
_PARLIAMENT |= {"sv": "swedish", "da": "danish"}
CORPORA = [
    Corpus("abc/science.txt", "en", 14_000),
    Corpus("abc/rural.txt", "en", 12_000),
    Corpus("reuters/training/*", "en", 10_000),
    Corpus("state_union/*.txt", "en", 3_000),
    Corpus("pros_cons/Integrated*.txt", "en", 4_000),
    Corpus("webtext/wine.txt", "en", 1_000),
    Corpus("webtext/firefox.txt", "en", 2_000),
    *(Corpus(f"europarl_raw/{folder}/*", lang, 3_500) for lang, folder in _PARLIAMENT.items()),
]
_LENGTHS = range(20, 320)
# Tags, the spaces that a tokeniser put around punctuation, and Reuters' line breaks within a paragraph.
_TIDY = [(r"</?(?:Pros|Cons)>|&lt;[^>]*>", ""), (r" (?=[.,;:!?)])|(?<=\() ", ""), (r" ?' ", "'"), (r"\n  (?=\S)", " ")]


def general_text(nltk: Path, topical: re.Pattern[str]) -> Iterator[Record]:
    """Up to half of each corpus's sample is `topical`. The rest is chosen by key, so that keyed labels stay valid."""
    for corpus in CORPORA:
        paths = list((nltk / "corpora").glob(corpus.files))
        if not paths:
            raise TrainingError(f"{nltk} has no corpora/{corpus.files}: unpack that corpus of the NLTK data there")
        texts = sorted({text for path in paths for text in _sentences(path)}, key=key_of)
        tempting = [text for text in texts if topical.search(text)][: corpus.most // 2]
        yield from ({"text": text, "lang": corpus.lang} for text in [*dict.fromkeys(tempting + texts)][: corpus.most])


def _sentences(path: Path) -> Iterator[str]:
    text = path.read_text("utf-8", errors="ignore")
    for pattern, replacement in _TIDY:
        text = re.sub(pattern, replacement, text)
    return (sentence for sentence in sentences_in(text.splitlines()) if len(sentence) in _LENGTHS)


def sentences_in(lines: Iterable[str]) -> list[str]:
    return [" ".join(line[start:end].split()) for line in lines for start, end in cut(line)]
