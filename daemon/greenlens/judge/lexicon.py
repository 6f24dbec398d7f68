"""The word lists in languages/, and the patterns made from them. docs/findings.md describes their notation."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

Span = tuple[int, int]

_FOLDER = files(__package__) / "languages"
_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_SEPARATOR = re.compile(r", |,?\n")
_PLAIN_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_INNER_HYPHEN = re.compile(r"(?<=[\w%])-(?=[^\W\d])")
_NEVER = "(?!)"
_MOST_MATCHES = 16  # per list and sentence, since rules compare each match of one list with each of another


def _plain_letters() -> dict[int, str]:
    """Map accented Latin letters, full-width forms and look-alikes to one plain character each."""
    accented = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
    wide = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    alike = dict(zip(map(ord, "’‘„“”‐‑−₂\u00a0\u202f。、"), '\'\'"""---2  .,', strict=True))
    return accented | wide | alike


_PLAIN = _plain_letters()


def fold(text: str) -> str:
    """Drop case, accents and the hyphens inside words. Every character keeps its offset."""
    return _INNER_HYPHEN.sub(" ", text.translate(_PLAIN).lower())


class Lexicon:
    """One language's lists. A list is compiled when it is first asked for, as most pages need few of them."""

    def __init__(self, language: str) -> None:
        own = _read(language)
        self.language = language
        self.spaced = own.get("spaced") != "no"
        self._own = own
        self._tables = [own, *map(_read, own.get("borrows", "").split()), _read("common")]
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._names = {name for table in self._tables for name in table}

    def covers(self, *names: str) -> bool:
        """Whether the language has these lists of its own, so that finding nothing means something."""
        return all(name in self._own for name in names)

    def find(self, name: str, folded: str) -> tuple[Span, ...]:
        """Where the list matches, but for matches that its `_not` list touches."""
        if name not in self._names:
            return ()
        pattern = self.pattern(name)
        spans: list[Span] = []
        for match in pattern.finditer(folded):
            spans.append(match.span())
            if len(spans) == _MOST_MATCHES:
                break
        if spans and (exceptions := self.find(f"{name.removesuffix('_weak')}_not", folded)):
            return tuple(span for span in spans if not any(overlap(span, other) for other in exceptions))
        return tuple(spans)

    def pattern(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            # Without spaces between words, only Latin letters and digits have word edges.
            start, flags = (r"(?<!\w)", re.UNICODE) if self.spaced else (r"(?<!\w(?=\w))", re.ASCII)
            start = "" if name.endswith("_sign") else start
            end = "" if name.endswith("_sign") else r"(?<!\w(?=\w))"
            self._patterns[name] = re.compile(f"{start}{self._source(name)}{end}", flags)
        return self._patterns[name]

    def names(self) -> set[str]:
        return self._names - {"spaced", "borrows"}

    def _source(self, name: str) -> str:
        entries = [entry for table in self._tables for entry in _SEPARATOR.split(table.get(name, "")) if entry]
        either = "|".join(map(self._translate, entries)) or _NEVER
        return "(?:" + _REFERENCE.sub(lambda reference: self._source(reference[1]), either) + ")"

    def _translate(self, entry: str) -> str:
        edge = r"\b" if self.spaced else ""
        return (
            _PLAIN_GROUP.sub("(?:", entry.strip().translate(_PLAIN))
            .replace(" ~ ", rf"{edge}[^.,;:!?]{{0,24}}?{edge}")
            .replace(" … ", rf"{edge}[^;:!?]{{0,64}}?{edge}")
            .replace("_ ", r"(?:\b[\w']{1,16}\s)?")
            .replace("<word>", r"\b\w{1,16}\b")
            .replace(" ", " ?")
            .replace("*", r"\w{0,20}")
            .replace("ß", "(?:ß|ss)")
        )


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@cache
def languages() -> frozenset[str]:
    return frozenset(file.name.removesuffix(".toml") for file in _FOLDER.iterdir()) - {"common"}


@cache
def _read(language: str) -> dict[str, str]:
    if language != "common" and language not in languages():
        return {}
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)
