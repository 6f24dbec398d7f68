"""Where sentences end. Each rule looks at a few characters around one candidate, so time is linear in the text."""

import re
from collections.abc import Iterator

from greenlens.normalise import CJK, UNSEEN
from greenlens.records.blocks import LINE_BREAK
from greenlens.segment import words

LONGEST = 1200  # characters; real sentences stay well under it, and one mark must not cover a megabyte
_REACH = 40  # how far a rule looks on either side

_CLOSERS = rf"(?:[\"'”’“»«)\]」』）{UNSEEN}]|\s[»”](?!\w))"
_CANDIDATE = re.compile(
    rf"(?P<stop>[.!?…]+){_CLOSERS}*"
    rf"|(?P<wide>[。！？｡]+|(?<![0-9０-９A-Za-zＡ-Ｚ])．)[”’)」』）{UNSEEN}]*"
    rf"|(?P<line>{LINE_BREAK})"
    r"|(?<=\s)(?P<list>[•●▪■◆►✓✔✅|])"
    rf"|(?P<note>{UNSEEN}\s{{1,8}}|\n)(?=[*†‡]{{1,4}} ?\w)"  # small print after its mark, with no stop between them
)
_LAST_WORD = re.compile(rf"(?<![\w.]){UNSEEN}*([\w.]+){UNSEEN}*$")
_NEXT_WORD = re.compile(r"(\s*)[\"'“‘„«»(\[¿¡]{0,2}\s?(\w*)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_ADDRESS = re.compile(r"(?:[/@]|www\.)\S*$", re.IGNORECASE)
_DOMAINS = frozenset({"com", "org", "net", "edu", "gov", "info", "eco", "pdf", "jpg", "png", "html"})
_IS_CJK = re.compile(f"[{CJK}]")
_QUOTE_GOES_ON = re.compile("[とのをがはなで、]")  # 「…。」と述べた
_CJK_LEADS_ON = "、，：的和与のをにはがとでてしや"
_STOPS = ".!?。！？"


def cut(text: str, *, heading: bool = False) -> Iterator[tuple[int, int]]:
    """Spans that cover all of `text`, a sentence each. A heading's line breaks are layout, and end nothing."""
    start = 0
    uncased = text.islower()
    for found in _CANDIDATE.finditer(text):
        before = text[max(start, found.start() - _REACH) : found.start()]
        after = text[found.end() : found.end() + _REACH]
        if found["stop"]:
            ends = _stop_ends(found["stop"], before, after, uncased=uncased)
        elif found["wide"]:
            ends = not (found[0][-1] in "」』）" and _QUOTE_GOES_ON.match(after))
        elif found["line"]:
            ends = not heading and _line_ends(before, after, prose=text[-_REACH:].rstrip().endswith(tuple(_STOPS)))
        else:
            ends = True
        if ends:
            yield from _bounded(text, start, found.end())
            start = found.end()
    yield from _bounded(text, start, len(text))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span, in pieces of at most LONGEST characters that end at a clause or a word where there is one."""
    while end - start > LONGEST:
        low, high = start + LONGEST // 2, start + LONGEST
        places = (text.rfind(gap, low, high) for gap in ("; ", "；", ", ", "，", "、", " "))
        middle = next((place + 1 for place in places if place >= 0), high)
        yield start, middle
        start = middle
    if start < end:
        yield start, end


def _stop_ends(stop: str, before: str, after: str, *, uncased: bool) -> bool:
    last = found[1] if (found := _LAST_WORD.search(before)) else ""
    ahead = _NEXT_WORD.match(after)
    assert ahead  # every part of the pattern is optional
    space, following = ahead.groups()
    if not space and not _IS_CJK.match(following):
        return _run_together(before, last, following)
    if following.islower() and not uncased:
        return False
    if stop != ".":
        return True
    return not _is_abbreviation(before, last, following)


def _run_together(before: str, last: str, following: str) -> bool:
    """Whether a stop with no space after it parts two sentences ("arrived.Our") and is not inside a name or number."""
    if _ADDRESS.search(before) or following.lower() in _DOMAINS or not following[:1].isupper():
        return False
    if following.isupper():
        return following.lower() in words.OPENERS and len(last) > 2 and "." not in last
    return bool(before.strip()) and not _is_abbreviation(before, last, following)


def _is_abbreviation(before: str, last: str, following: str) -> bool:
    word, opens = last.lower(), following.lower() in words.OPENERS
    if word in words.NEVER_LAST:
        return not (opens and last.isupper() and len(last) == 2)  # "in Irvine, CA. We…"
    if word in words.BEFORE_NUMBER and following[:1].isdigit():
        return True
    if word.isdigit():
        earlier = before.lower().split()[-2:-1]
        ordinal = not earlier or earlier[0] in words.BEFORE_ORDINAL or following.lower() in words.MONTHS
        return len(word) <= 2 and ordinal and not (earlier and opens)
    if before[-2:-1] in ("°", "º", "/", "&") or (len(word) == 1 and before[-3:-2].isdigit()):
        return False  # a unit: "1.5 °C." or "40 t."
    if word in words.MAYBE_LAST or _INITIALS.fullmatch(word):
        return not opens or (len(word) == 1 == len(following))  # "u. a." is one abbreviation
    return False


def _line_ends(before: str, after: str, *, prose: bool) -> bool:
    """Whether a line break that the author made parts two statements, or only shapes one."""
    left, right = before.rstrip(), after.lstrip(" \t\r\n")
    if not left or not right or right[0] == LINE_BREAK:
        return True
    if _IS_CJK.match(left[-1]) and _IS_CJK.match(right[0]):
        return not prose and left[-1] not in _CJK_LEADS_ON
    return not (right[0].islower() or left[-1] == "," or left.rsplit(maxsplit=1)[-1] in words.LEADS_ON)
