"""Text reduced to what a reader means by "the same words": no case, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterable

_UNACCENTED = {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "ł": "l", "ı": "i"}  # Unicode does not split these
_APOSTROPHES = "'’ʼ"
_SIGNS = "%€$£¥"
_UNSPACED = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")
_TERM = re.compile(r'["“„]([^"“”„]+)["”“]|(\S+)')
_TRIGRAM = 3


def _fold_letter(letter: str) -> str:
    # Each Japanese or Chinese character is a word, so a term of two is long enough for a trigram index.
    if letter in _SIGNS or _UNSPACED.match(letter):
        return f" {letter} "
    if letter in _APOSTROPHES or unicodedata.category(letter) in ("Mn", "Cf"):
        return ""
    return _UNACCENTED.get(letter, letter) if letter.isalnum() else " "


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = "".join(map(_fold_letter, unicodedata.normalize("NFKD", chr(code)).casefold()))
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """The text's words, with one space between them and one at each end."""
    return f" {' '.join(text.translate(_FOLDS).split())} "


def search_terms(query: str) -> list[str]:
    """What a folded text must contain to match: each word, or each phrase in quotes."""
    folded = (fold(phrase or word).split() for phrase, word in _TERM.findall(query))
    return list(dict.fromkeys(_bounded(words) for words in folded if words))


def _bounded(words: list[str]) -> str:
    """A term matches inside words ("neutral" in "klimaneutral"), but numbers and very short words must stand alone."""
    term = " ".join(words)
    short = len(term) < _TRIGRAM
    return " " * (short or words[0].isdigit()) + term + " " * (short or words[-1].isdigit())


def find_terms(text: str, terms: Iterable[str]) -> tuple[tuple[int, int], ...]:
    """Where the terms stand in the unfolded text, as ordered spans of code points that do not overlap."""
    letters, origins = [" "], [0]
    for place, character in enumerate(text + " "):
        for letter in _FOLDS[ord(character)]:
            if letter != " " or letters[-1] != " ":
                letters.append(letter)
                origins.append(place)
    folded = "".join(letters)
    found = sorted(
        (origins[match.start() + term.startswith(" ")], origins[match.end() - 1 - term.endswith(" ")] + 1)
        for term in terms
        for match in re.finditer(re.escape(term), folded)
    )
    spans: list[tuple[int, int]] = []
    for start, end in found:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return tuple(spans)
