"""How far two pledges are about the same thing."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from greenlens.folding import fold
from greenlens.judge.stop_words import stop_words
from greenlens.judge.wording import Wording
from greenlens.records.history import PledgeQuote
from greenlens.records.report import Report

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_FORMULA = ("intent", "aim", "half", "deadline", "base_year", "percent")  # what any pledge says
_WORD = re.compile(r"[^\W\d_]\w{2,}|[^\W\d_a-zA-Z]{2,}")
_CARBON = re.compile(r"greenhouse[ -]gas(es)?|\bghgs?\b|\bco[2₂]e?\b")  # one thing, under names that share no word
_BUCKETS = 2048
_STEM = 6  # letters


def subject(text: str, language: str) -> str:
    """What is pledged about: "carbon emissions" in "We will cut our carbon emissions by 50% by 2035".

    Whole sentences will not do: "We will cut our water use by 30%" is nearer to that one than most rewordings are.
    """
    wording, letters = Wording(text, language), list(text)
    for start, end in (span for name in _FORMULA for span in wording.find(name)):
        letters[start:end] = " " * (end - start)
    verbs = {found[0].lower() for start, end in wording.find("cut") if (found := _WORD.match(text, start, end))}
    words = _WORD.findall(_CARBON.sub(" carbon ", "".join(letters).lower()))
    if wording.has("neutral", "neutral_weak"):  # "reach net zero" leaves its subject unsaid
        words += ["net", "zero", "carbon", "emissions"]
    empty = stop_words(language) | verbs
    return " ".join(word for word in dict.fromkeys(words) if word not in empty) or text


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in fold(text).split()}


class Likeness:
    """From 0 to 1: the mean of two cosines between subjects, one of meaning and one of their rarer words."""

    def __init__(self, before: Report, after: Report, embed: Embed) -> None:
        self._embed = embed
        claims = {claim.text for claim in (*before.claims, *after.claims)}
        self._holders = Counter(stem for text in claims for stem in _stems(text))
        self._size = len(claims) + 20  # so that a handful of claims does not make every word a common one
        self._rows: dict[str, NDArray[np.float32]] = {}

    def between(self, these: Sequence[PledgeQuote], those: Sequence[PledgeQuote]) -> NDArray[np.float32]:
        if not these or not those:
            return np.zeros((len(these), len(those)), np.float32)
        first, second = self._vectors(these), self._vectors(those)
        meaning = first[:, _BUCKETS:] @ second[:, _BUCKETS:].T
        words = first[:, :_BUCKETS] @ second[:, :_BUCKETS].T
        # Two languages share no words. Squaring brings the cosine down to about the scale of the mean.
        one_language = np.array([q.language for q in these])[:, None] == np.array([q.language for q in those])
        return np.where(one_language, (meaning + words) / 2, meaning * abs(meaning))

    def _vectors(self, quotes: Sequence[PledgeQuote]) -> NDArray[np.float32]:
        if new := {quote.text: subject(quote.text, quote.language) for quote in quotes if quote.text not in self._rows}:
            for (text, about), meaning in zip(new.items(), self._embed(list(new.values())), strict=True):
                words = np.zeros(_BUCKETS, np.float32)
                for stem in _stems(about):
                    words[zlib.crc32(stem.encode()) % _BUCKETS] += log(self._size / (1 + self._holders[stem]))
                self._rows[text] = np.concatenate([words / (np.linalg.norm(words) or 1), meaning])
        return np.stack([self._rows[quote.text] for quote in quotes])
