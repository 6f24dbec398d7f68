"""Decides whether a hyphen at a line's end belongs to the word. The document's own spelling is the dictionary."""

import re

from greenlens.read.pdf.writing import HYPHENS

MAX_WORDS = 200_000

_TAIL = re.compile(r"[\w-]*$")
_HEAD = re.compile(r"\w*")
# "Umwelt- und Klimaschutz", "short- and long-term": the hyphen stands for a word that comes later.
_SUSPENDERS = frozenset("and or to und oder bzw sowie och eller og en of".split())  # noqa: SIM905
_FIRST_PARTS = frozenset(
    """eco non self low high net zero well long short mid full third carbon climate science plant cross world year
    energy water fossil ocean nature socio anti""".split()  # noqa: SIM905
)
_LAST_PARTS = frozenset(
    """based related friendly neutral free term wide efficient intensive driven specific owned oriented making scale
    saving positive party emission carbon zero certified sourced conscious safe made led consumer use""".split()  # noqa: SIM905
)


class Spelling:
    def __init__(self) -> None:
        self._words: set[str] = set()
        self._broken = self._compounds = 0  # how many line-end hyphens proved to be of each kind

    def learn(self, text: str) -> None:
        if len(self._words) < MAX_WORDS:
            self._words.update(text.lower().split())

    def joint(self, before: str, after: str) -> str:
        """What takes the place of the hyphen that ends `before`, when `after` starts the next line."""
        tail = _TAIL.search(before[-41:-1])
        head = _HEAD.match(after[:40])
        left, right = tail.group() if tail else "", head.group() if head else ""
        if not left:
            return "- "
        if right in _SUSPENDERS and after[len(right) : len(right) + 1] in " ./" and not self._knows(left + right):
            return "- " if len(left) > 3 or right not in ("en", "or", "to") else ""
        if not (right[:1].isalpha() and left[-1].isalpha()) or left[-1].isupper() != right[0].isupper():
            return "-"
        return "-" if self._is_compound(left.lower().rpartition("-")[2], right.lower(), before[-1]) else ""

    def _is_compound(self, left: str, right: str, hyphen: str) -> bool:
        if self._knows(left + right):
            self._broken += 1
            return False
        if self._knows(f"{left}-{right}"):
            self._compounds += 1
            return True
        if hyphen == "\xad":
            return False
        if right in _LAST_PARTS and len(left) > 2:
            return True
        if "the" not in self._words or "and" not in self._words or {"und", "och", "og", "het"} & self._words:
            # The other Germanic languages write their compounds as one word.
            return left in _FIRST_PARTS and self._knows(right) and len(right) > 4
        if self._knows(right) and len(right) > 3 and (left in _FIRST_PARTS or (len(left) > 3 and self._knows(left))):
            return True
        # Many documents never break words, so that each of their hyphens is real.
        whole = left in _FIRST_PARTS or (len(left) > 3 and self._knows(left))
        return self._broken <= self._compounds and len(right) > 3 and (whole or self._compounds > 2 * self._broken + 1)

    def _knows(self, word: str) -> bool:
        word = word.lower()
        return any(word + ending in self._words for ending in ("", ".", ",", "s", ")", ":", ";"))


def ends_in_hyphen(text: str) -> bool:
    return len(text) > 1 and text[-1] in HYPHENS and text[-2] != " "
