"""Which link to follow next: sustainability and about pages first, then a spread of the rest."""

import re
from collections import Counter
from typing import Literal
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from greenlens.store.addresses import page_address

Topic = Literal["home", "sustainability", "about", "services", "other", "small-print"]

_TOPICS: dict[Topic, str] = {
    "small-print": r"privacy|cookie|\bterms\b|\blegal|imprint|impressum|datenschutz|\bagb\b|personvern|vilkår|villkor"
    r"|\bcareers?\b|\bjobs?\b|karriere|\btags?\b|\bauthor\b|プライバシー|隐私",
    "sustainability": r"sustainab|environment|climate|responsib|\bimpact\b|planet|\b(esg|csr|rse|mvo|sdgs?)\b"
    r"|footprint|circular|nachhaltig|umwelt|klima|verantwort|durab|environnement|engagements|responsab|sostenib"
    r"|ambient|duurzaam|milieu|b(æ|ae|a|e)re?(kraft|dygtig)|h(å|a)llbar|milj(ø|ö|o)|ansvar"
    r"|サステナ|環境|可持续|环境|环保|社会责任",
    "about": r"\babout\b|aboutus|our story|who we are|\bmission\b|\bvalues\b|\b(ü|ue|u)ber uns|unternehmen"
    r"|\b(a|à) propos|qui sommes|notre histoire|qui(e|é)nes somos|nosotros|chi siamo|over ons"
    r"|\bom oss?\b|会社概要|企業情報|关于",
    "services": r"repair|repar|répar|ripara|\brent(al|ing)?\b|\bhire\b|second ?hand|pre ?(loved|owned)|resale|recycl"
    r"|material|matériau|how it works|\bfaq|guarantee|garanti|\bmiete|verleih|utleie|\bbrukt|begagnat|修理|回收",
}
_PATTERNS = {topic: re.compile(pattern) for topic, pattern in _TOPICS.items()}
_WORTH: dict[Topic, int] = {
    "home": 90,
    "sustainability": 60,
    "about": 55,
    "services": 35,
    "other": 20,
    "small-print": -70,
}
# A sustainability section can fill any budget, and the trade shows elsewhere: after a dozen, other pages get a turn.
_CROWDING = 3
_DEPTH = 2
_QUERY = 15
_TRANSLATION = 100  # it would spend the budget on the same words again
_MOST_LINKS = 20_000

_FILE = re.compile(
    r"\.(pdf|jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|rss|txt|csv|zip|gz|mp[34]|mov|webm|woff2?|docx?|xlsx?|pptx?"
    r"|exe|dmg|ics)$"
)
# A GET should change nothing, but on these it often does.
_ACTION = re.compile(
    r"[/?&=](cart|basket|checkout|warenkorb|panier|(log|sign)[-_]?(in|out|off|up)|register|(my-?)?account|wishlist|search"
    r"|unsubscribe|delete|add[-_]to[-_]\w+|wp-(admin|login)|cdn-cgi)([/?&=.]|$)"
)
_CODE = "en|de|fr|es|it|nl|no|nb|sv|se|da|dk|ja|jp|zh|cn|us|uk|gb|at|ch|be|ca|au|ie|fi|pl|pt|br|mx|ru|ko|kr|tr|cs|tw|hk"
_LOCALE = re.compile(rf"(?:/(?:{_CODE})(?:[-_][a-z]{{2,4}})?(?=/|$)){{1,2}}")
_HOME = re.compile(r"/*(?:(?:index|home)(?:\.\w+)?)?")


class _Candidate(Struct, frozen=True):
    url: str
    locale: str
    section: str
    worth: int


def _split_locale(url: str) -> tuple[str, str]:
    path = unquote(urlsplit(url).path).lower()
    found = _LOCALE.match(path)
    return (found[0], path[found.end() :]) if found else ("", path)


def topic_of(url: str, label: str = "") -> Topic:
    _, path = _split_locale(url)
    if _HOME.fullmatch(path) and not urlsplit(url).query:
        return "home"
    words = re.sub(r"[-_/+\s]+", " ", f"{path} {label.lower()}")
    return next((topic for topic, pattern in _PATTERNS.items() if pattern.search(words)), "other")


def is_action(url: str) -> bool:
    parts = urlsplit(url.lower())
    return _ACTION.search(f"{parts.path}?{parts.query}") is not None


def _is_page_link(url: str) -> bool:
    return not _FILE.search(urlsplit(url).path.lower()) and not is_action(url)


class Frontier:
    """The links found and not yet followed. Two spellings of one page are one link."""

    def __init__(self) -> None:
        self._waiting: dict[str, _Candidate] = {}
        self._taken: set[str] = set()
        self._sections: Counter[str] = Counter()
        self._locale = ""  # the first language or country folder taken, which the check keeps to

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, url: str, label: str = "", *, given: bool = False) -> None:
        """What the user has `given` is never skipped."""
        key = page_address(url)
        known = self._waiting.get(key)
        if key in self._taken or not (given or _is_page_link(url)):
            return
        topic = topic_of(url, label)
        if not known and len(self._waiting) >= _MOST_LINKS * (1 if topic == "other" else 2):
            return
        locale, path = _split_locale(url)
        folders = path.strip("/").split("/")
        worth = _WORTH[topic] - _DEPTH * len(folders) - _QUERY * ("?" in key)
        if not known or worth > known.worth:
            section = f"/{folders[0]}" if topic == "other" else topic
            self._waiting[key] = _Candidate(known.url if known else url, locale, section, worth)

    def claim(self, url: str) -> bool:
        """Mark a page as taken. False if it was already."""
        key = page_address(url)
        self._waiting.pop(key, None)
        is_new = key not in self._taken
        self._taken.add(key)
        self._locale = self._locale or _split_locale(url)[0]
        return is_new

    def pop(self) -> str:
        best = max(self._waiting.values(), key=self._priority)
        self._sections[best.section] += 1
        self.claim(best.url)
        return best.url

    def _priority(self, link: _Candidate) -> int:
        is_translation = link.locale not in ("", self._locale)
        return link.worth - _CROWDING * self._sections[link.section] - _TRANSLATION * is_translation
