"""A guess at whose report a document is, and for which year. No guess is better than a wild one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from greenlens.judge.stop_words import stop_words
from greenlens.records.report import Sentence
from greenlens.records.scorecard import Identity

_SAMPLE_CHARACTERS = 150_000  # some 40 pages: a report has named its company and year often enough by then
_COVER_CHARACTERS = 300
_FEW_MENTIONS = 2
_COVER_WEIGHT = 10  # a subsidiary or a brand may be named more often, but seldom on the cover

_YEAR = re.compile(r"(?<![\d.,/])(?:199|20[0-4])\d(?!\d)")
_TARGET_OR_BASE_YEAR = re.compile(
    r"(?:\b(?:by|until|bis|d['’]ici(?: à)?|para|entro|innen|senast|inden|agenda"
    r"|against|since|versus|vs\.?|compared (?:to|with)|seit|gegenüber|depuis|rapport à|desde|respecto a"
    r"|sinds|siden|sedan) |到|至)\d{4}",
    re.I,
)
_TITLE_SEPARATOR = re.compile(r" [-–—|·»:] |[|｜]")

_WORD = re.compile(r"[^\W_]+")
_NAME_WORD = r"[A-ZÀ-ÖØ-Þ][\w&-]{1,30}"
_LEGAL_FORM = (
    r"AG|AB|ASA?|A/S|B\.V\.|Corp|Corporation|GmbH|Inc|Limited|Ltd|LLC|N\.?V|Oyj|[Pp]lc|PLC|S\.?A|SE|S\.?p\.?A|& Co"
)
# How a report speaks of its own company: "Acme plc", "the Acme Group", "le Groupe Acme", "at Acme", "Acme's".
_AS_COMPANY = re.compile(
    rf"\b({_NAME_WORD}(?: {_NAME_WORD}){{0,2}})(?:,? (?:{_LEGAL_FORM})\b|[ -](?:Group|Gruppe|Konzern|Groep)\b|['’]s\b)"
    rf"|\b(?:[Gg]roupe|[Gg]rupp?o|[Aa]t|[Bb]ei|[Cc]hez|[Hh]os|[Bb]ij) ({_NAME_WORD}(?: {_NAME_WORD}){{0,2}})"
)
_UNSPACED_COMPANY = re.compile(
    r"[\u4e00-\u9fff]{3,14}有限公司|株式会社[\u30a0-\u30ff\u4e00-\u9fff]{2,20}|[\u30a0-\u30ff\u4e00-\u9fff]{2,20}株式会社"
)
_NOT_NAMES = frozenset(("group", "groupe", "company", "firm", "board", "bank", "committee", "konzern", "unternehmen"))


def guess_identity(sentences: Sequence[Sentence], *, title: str, paged: bool) -> Identity:
    text = "\n".join(sentence.text for sentence in sentences)[:_SAMPLE_CHARACTERS]
    if not paged:  # the years on a web page are those of its reviews and its copyright line
        return Identity(_site_name(title, text), _commonest_year(title, text))
    cover = f"{title}\n{text[:_COVER_CHARACTERS]}"
    language = sentences[0].language if sentences else "en"
    company = _unspaced_company(cover, text) or _company(cover, text, stop_words(language) | _NOT_NAMES)
    return Identity(company, _commonest_year(cover, text) or _commonest_year(text, text))


def _years(text: str) -> list[str]:
    return _YEAR.findall(_TARGET_OR_BASE_YEAR.sub("", text))


def _commonest_year(named_in: str, text: str) -> int | None:
    """A PDF's title is often left over from an earlier edition, so the text decides between the years named."""
    named = dict.fromkeys(_years(named_in))
    return int(max(named, key=Counter(_years(text)).__getitem__)) if named else None


def _site_name(title: str, text: str) -> str | None:
    """The last part of a title such as "Rain jacket | Acme", if the page itself uses that name."""
    *rest, last = (part.strip() for part in _TITLE_SEPARATOR.split(title))
    return last if rest and 0 < len(last.split()) <= 4 and last.casefold() in text.casefold() else None


def _unspaced_company(cover: str, text: str) -> str | None:
    names = Counter(_UNSPACED_COMPANY.findall(f"{cover}\n{text}"))
    if not names or _AS_COMPANY.search(cover):
        return None
    return str(max(names, key=lambda name: (name in cover, names[name])))


def _company(cover: str, text: str, common: frozenset[str]) -> str | None:
    words = Counter(_WORD.findall(text))

    def is_name(word: str) -> bool:
        return word.lower() not in common and (word[1:].isupper() or words[word.lower()] <= words[word] / 4)

    names: Counter[str] = Counter()
    for before, after in _AS_COMPANY.findall(f"{cover}\n{text}"):
        parts = (before or after).split()
        while parts and not is_name(parts[0]):
            parts.pop(0)
        while parts and parts[-1].lower() in common:
            parts.pop()
        if parts:
            names[" ".join(parts)] += 1

    def weight(name: str) -> float:
        mentions = min(words[word] for word in _WORD.findall(name))
        on_cover = name.casefold() in cover.casefold()
        formal = re.search(rf"{re.escape(name)},? (?:{_LEGAL_FORM})\b", cover) if on_cover else None
        credible = formal or (mentions if on_cover else names[name]) >= _FEW_MENTIONS
        return names[name] * max(mentions, 1) * (_COVER_WEIGHT if on_cover else 1) if credible else 0

    best = max(names, key=weight, default=None)
    return _in_full(best, cover, text, is_name) if best and weight(best) else None


def _in_full(name: str, cover: str, text: str, is_name: Callable[[str], bool]) -> str:
    """Add the word that follows the name on the cover before a legal form, or in most of its mentions."""
    formal = re.search(rf"{re.escape(name)} ({_NAME_WORD})(?=,? (?:{_LEGAL_FORM})\b)", cover)
    if formal and is_name(formal[1]):
        return formal[0]
    following = Counter(re.findall(rf"{re.escape(name)} ({_NAME_WORD})", text))
    for word, times in following.most_common(1):
        if times > text.count(name) / 2 and is_name(word) and not re.fullmatch(_LEGAL_FORM, word):
            return f"{name} {word}"
    return name
