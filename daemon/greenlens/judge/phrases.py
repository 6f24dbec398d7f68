"""Key phrases: candidates from the text, then the choice among them by maximal marginal relevance."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from greenlens.judge.stop_words import stop_words

KEY_PHRASES = 10  # this and the next are SDGDetector's
DIVERSITY = 0.3
MOST_CANDIDATES = 20  # per passage: each new one costs a model call
_LONGEST_WORD = 40

_HAN_OR_KATAKANA = "\u3400-\u9fff\u30a1-\u30fa\u30fc々"
_LETTER = rf"[^\W\d_\u3040-\u30ff{_HAN_OR_KATAKANA}]"
# Anything but a space between two words is a token too, so that no phrase spans a comma or a number.
_TOKEN = re.compile(rf"(?P<unspaced>[{_HAN_OR_KATAKANA}]+)|(?P<word>{_LETTER}+(?:-{_LETTER}+|2e?\b)*)|\S")
_LONGEST_CHINESE_TERM = 4  # two words of two characters
_PART_OF_A_TERM = 0.7  # characters that mostly stand inside one longer string are no term of their own


@cache
def _cuts(language: str) -> re.Pattern[str]:
    return re.compile("|".join(sorted(stop_words(language), key=len, reverse=True)))


def _phrases(text: str, language: str) -> Iterator[str]:
    """Content words, and pairs of them that stand side by side."""
    words: list[str | None] = []
    for token in _TOKEN.finditer(text.lower()):
        word = token["word"] or ""
        words.append(word if 3 <= len(word) <= _LONGEST_WORD and word not in stop_words(language) else None)
        if token["unspaced"]:
            yield from _unspaced_phrases(token[0], language)
    yield from filter(None, words)
    yield from (f"{first} {second}" for first, second in pairwise(words) if first and second)


def _unspaced_phrases(text: str, language: str) -> Iterator[str]:
    """Kana mark off Japanese terms. Chinese shows no word ends, so every short string is tried."""
    for run in _cuts(language).split(text):
        if language == "zh":
            lengths = range(2, _LONGEST_CHINESE_TERM + 2)
            yield from (run[i : i + n] for n in lengths for i in range(len(run) - n + 1))
        elif 2 <= len(run) <= _LONGEST_WORD:
            yield run


def _chinese_fragments(spread: Counter[str]) -> set[str]:
    """Strings that cut through a word, such as 室气体 out of 温室气体."""
    fragments: set[str] = set()
    for phrase in filter(re.compile(f"[{_HAN_OR_KATAKANA}]{{3}}").match, spread):
        fragments.update(part for part in (phrase[1:], phrase[:-1]) if spread[phrase] >= _PART_OF_A_TERM * spread[part])
        if len(phrase) > _LONGEST_CHINESE_TERM:
            fragments.add(phrase)
    return fragments


def candidates(passages: Sequence[tuple[str, str]]) -> list[list[str]]:
    """The most telling phrases of each (text, language), by TF-IDF.

    Phrases that another passage has too come first: they are terms, not chance neighbours, and are embedded only once.
    """
    spread = Counter(phrase for passage in passages for phrase in set(_phrases(*passage)))
    fragments = _chinese_fragments(spread)

    def best(text: str, language: str) -> list[str]:
        count = Counter(_phrases(text, language))

        def worth(phrase: str) -> tuple[bool, float]:
            return spread[phrase] > 1, count[phrase] * log(1 + len(passages) / spread[phrase])

        terms = [phrase for phrase in count if language != "zh" or phrase not in fragments]
        return sorted(terms or count, key=worth, reverse=True)[:MOST_CANDIDATES]

    return [best(*passage) for passage in passages]


def key_phrases(phrases: NDArray[np.float32], passage: NDArray[np.float32]) -> list[int]:
    """The rows of `phrases` that are nearest to `passage` and least like each other. All are unit vectors."""
    relevance, likeness = phrases @ passage, phrases @ phrases.T
    chosen = [int(relevance.argmax())]
    while len(chosen) < min(KEY_PHRASES, len(phrases)):
        margin = (1 - DIVERSITY) * relevance - DIVERSITY * likeness[chosen].max(axis=0)
        margin[chosen] = -np.inf
        chosen.append(int(margin.argmax()))
    return chosen
