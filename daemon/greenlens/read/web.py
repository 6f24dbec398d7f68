"""What a web page's raw blocks mean, live or saved: menus and cookie notices go, and footnote marks are found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from urllib.parse import unquote

from greenlens.normalise import well_formed
from greenlens.records.blocks import Block, BlockKind, Link, Mark, RawBlock, Run
from greenlens.segment.footnotes import is_exponent

MENUS = frozenset({"nav", "navigation", "menu", "menubar", "menuitem", "listbox"})
_DIALOGS = frozenset({"dialog", "alertdialog"})
_OTHERS_WORDS = frozenset({"blockquote", "review"})
_READERS_WORDS = re.compile(r"(?:li-|div-|customer[-_]?)?(?:comment|review|testimonial)s?[-_]?\d*", re.IGNORECASE)
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("li", "dt", "dd"), "bullet"),
    **dict.fromkeys(("td", "th"), "cell"),
}
_LONGEST_PREFIX = 5  # "Green" in <b>Green</b>Wash is half a name, not a statement
_MENU_WORDS = 4  # a link in a header or footer that is longer than this may be a banner with a claim in it
_COOKIE = re.compile(r"cookie|informasjonskaps|kakor\b|クッキー", re.IGNORECASE)
# Cookies alone prove nothing: bakers make green claims too.
_CONSENT = re.compile(
    r"\b(?:consent|browser|websites?|privacy|analytic|tracking|third.part|einwillig|datenschutz|webseite|navigat|navega"
    r"|personvern|samtyk|samtyck|nettste|webbplats|toestemming)|\buses? cookies|ブラウザ|同意|浏览",
    re.IGNORECASE,
)
_LABEL = r"(?:\d{1,3}|[*†‡§◊Δ]{1,4}|※\d{0,2}|[a-d])"
_LABELS = re.compile(_LABEL)
_MARK = re.compile(rf"[\[(]?{_LABEL}(?:[\])]?[,–-] ?[\[(]?{_LABEL}){{0,8}}[\]).,]?")
_NUMBERED = re.compile(r"\s{0,200}\(?(\d{1,2})[.)]?\s")


def web_blocks(raw_blocks: Iterable[RawBlock]) -> list[Block]:
    blocks = ((raw, well_formed("".join(run.text for run in raw.runs))) for raw in raw_blocks)
    return [_block(raw, text) for raw, text in blocks if not _is_furniture(raw, text)]


def _is_furniture(raw: RawBlock, text: str) -> bool:
    if not MENUS.isdisjoint(raw.within):
        return True
    if _COOKIE.search(text) and len(text) < 1500 and (_CONSENT.search(text) or not _DIALOGS.isdisjoint(raw.within)):
        return True
    in_margin = "li" in raw.within and not {"header", "footer", "banner", "contentinfo"}.isdisjoint(raw.within)
    all_link = all(run.link or not run.text.strip() for run in raw.runs)
    return in_margin and all_link and len(text.split()) <= _MENU_WORDS


def _block(raw: RawBlock, text: str) -> Block:
    marks: list[Mark] = []
    links: list[Link] = []
    names = [f"#{raw.anchor}"] if raw.anchor else []
    if number := raw.number or ((found := _NUMBERED.match(text)) and found[1]):
        names.append(f"{number}.")
    first = len(text) - len(text.lstrip())
    start = 0
    for run in raw.runs:
        end = start + len(run.text)
        if labels := _mark_labels(run, text[max(start - 6, 0) : start]):
            left = start + len(run.text) - len(run.text.lstrip())
            opens_note = start <= first
            target = (unquote(run.link),) if run.link and run.link.startswith("#") else ()
            marks.append(Mark(left, left + len(run.text.strip()), () if opens_note else (*labels, *target)))
            names += labels if opens_note else ()
        elif run.link and run.link.startswith(("http://", "https://")):
            links.append(Link(start, end, well_formed(run.link)))
        start = end
    kind = _KINDS.get(raw.tag) or ("bullet" if "li" in raw.within else "text")
    return Block(
        raw.id,
        text,
        kind,
        marks=tuple(marks),
        links=tuple(links),
        seams=tuple(_seams(raw.runs)),
        note_names=tuple(names),
        quoted=not _OTHERS_WORDS.isdisjoint(raw.within) or bool(_READERS_WORDS.fullmatch(raw.anchor or "")),
        tucked=raw.tucked,
        position=raw.position,
    )


def _seams(runs: Sequence[Run]) -> Iterator[int]:
    """Where <span>Saves water</span><span>Made in Italy</span> meet: a style sheet that we lack had set them apart."""
    offset = 0
    for left, right in pairwise(runs):
        offset += len(left.text)
        ends_word = left.text[-1:].islower() or left.text[-1:].isdigit()
        is_phrase = len(left.text) > _LONGEST_PREFIX and " " in right.text.strip()
        if ends_word and is_phrase and right.text[0].isupper():
            yield offset


def _mark_labels(run: Run, before: str) -> list[str]:
    """The labels in a run that is a footnote mark: raised, or a bare link within the page."""
    linked = run.link is not None and run.link.startswith("#") and len(run.link) > 1
    label = run.text.strip() if run.sup or linked else ""
    if not _MARK.fullmatch(label):
        return []
    belongs_to_word = is_exponent(before, label) or (before[-1:].isdigit() and label.isalpha())
    is_cents = before[-1:].isdigit() and label in ("00", "49", "90", "95", "99")
    return [] if not linked and (belongs_to_word or is_cents) else _LABELS.findall(label)
