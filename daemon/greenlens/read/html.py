"""The walker for saved pages. Like the extension's, it only reports what is there: `web` decides what it means."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

import turbohtml
from msgspec import Struct
from turbohtml import Document, Element, Text
from turbohtml.cssom import computed_style

from greenlens.errors import GreenlensError
from greenlens.normalise import normalise
from greenlens.read.web import MENUS, web_blocks
from greenlens.records.blocks import LINE_BREAK, Block, RawBlock, Run, Tucked

_SKIPPED = frozenset({
    "head", "title", "script", "style", "noscript", "template", "textarea", "select", "input", "datalist", "svg",
    "math", "canvas", "object", "video", "audio", "iframe", "rt", "rp",
})  # fmt: skip
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "label", "mark", "nobr", "picture", "q", "ruby", "s", "samp", "slot", "small", "span", "strike", "strong",
    "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_OWN_LINE = ("block", "flex", "grid", "list-item", "table")
_LAYOUT = re.compile("display|visibility", re.IGNORECASE)
_REVIEW = re.compile(r"(?<![a-z])(?:review|comment|testimonial)[-_]{0,2}(?:text|body|content|item)\b", re.IGNORECASE)
_FOLDS = re.compile(r"accordi[oa]n|collaps|tab-?pan|tabs?[-_]{1,2}content", re.IGNORECASE)


class Page(Struct, frozen=True):
    title: str
    language: str | None
    blocks: list[Block]


class _Place(Struct, frozen=True):
    """What an element hands down to its children."""

    tag: str = "body"
    within: frozenset[str] = frozenset()
    anchor: str | None = None
    number: int | None = None
    tucked: Tucked | None = None
    sup: bool = False
    link: str | None = None


def read_html(data: bytes, *, url: str | None = None, encoding: str | None = None) -> Page:
    document = turbohtml.parse(data, encoding=encoding, scripting=True, positions=False, detect_encoding=True)
    root, body, title = (document.select_one(name) for name in ("html", "body", "title"))
    blocks = web_blocks(_Walker(document, url).walk(body)) if body else []
    return Page(normalise(title.text) if title else "", root.attr("lang") if root else None, blocks)


def read_archive(data: bytes) -> Page:
    """A page saved as a single file (MHTML) by Chrome or Edge."""
    for part in email.message_from_bytes(data, policy=email.policy.default).walk():
        if part.get_content_type() == "text/html" and isinstance(content := part.get_payload(decode=True), bytes):
            return read_html(content, url=part.get("Content-Location"))
    raise GreenlensError("unsupported", "This archive holds no web page.")


class _Walker:
    def __init__(self, document: Document, url: str | None) -> None:
        self._url = url if url and url.startswith("http") else None
        controls = document.select("[aria-controls]")
        self._controlled = {name for each in controls for name in (each.attr("aria-controls") or "").split()}
        self._has_layout_rules = any(_LAYOUT.search(sheet.text) for sheet in document.select("style"))
        self._blocks: list[RawBlock] = []
        self._runs: list[Run] = []

    def walk(self, body: Element) -> list[RawBlock]:
        # A stack in place of recursion, since pages nest deeper than Python does.
        stack = [(_numbered(body), _Place(), True)]
        while stack:
            children, place, is_block = stack[-1]
            node, number = next(children, (None, None))
            if node is None:
                stack.pop()
                if is_block:
                    self._flush(place)
            elif isinstance(node, Text):
                if not self._runs and node.text.isspace():
                    continue
                text = node.text.replace("\n", LINE_BREAK) if "pre" in place.within else node.text
                self._runs.append(Run(text, place.sup, place.link))
            elif isinstance(node, Element) and (entered := self._enter(node, place, number)):
                stack.append((_numbered(node), *entered))
        return self._blocks

    def _enter(self, element: Element, outer: _Place, number: int | None) -> tuple[_Place, bool] | None:
        """The element's place and whether it is a block, or None if nothing inside it is read."""
        tag, role = element.tag, (element.attr("role") or "").split()[:1]
        if tag in _SKIPPED or element.attr("contenteditable") not in (None, "false"):
            return None
        if tag in MENUS or not MENUS.isdisjoint(role):  # `web` would drop it, and it is often most of the markup
            self._flush(outer)
            return None
        display, tucked = self._display(element, outer), outer.tucked
        if display == "none":
            if not self._can_be_opened(element):
                return None
            tucked = "collapsed"
        if tag == "details" and element.attr("open") is None:
            tucked = "collapsed"
        elif tag == "summary":
            tucked = None
        if tag == "br":
            self._runs.append(Run(LINE_BREAK))
            return None
        within = outer.within | {tag, *role}
        if _REVIEW.search(element.attr("itemprop") or element.attr("class") or ""):
            within |= {"review"}
        if tag == "img":
            self._emit((Run(element.attr("alt") or ""),), _Place(tag, within, tucked="alt"))
            return None
        is_block = (tag not in _INLINE and "-" not in tag) or display in _OWN_LINE or tucked != outer.tucked
        if is_block:
            self._flush(outer)
        href = element.attr("href") if tag == "a" else None
        place = _Place(
            tag if is_block else outer.tag,
            within if is_block else outer.within,
            (element.attr("id") if is_block else None) or outer.anchor,
            number or outer.number,
            tucked,
            outer.sup or tag == "sup",
            self._resolve(href) if href else outer.link,
        )
        return place, is_block

    def _display(self, element: Element, outer: _Place) -> str:
        if element.attr("hidden") is not None or (element.tag == "dialog" and element.attr("open") is None):
            return "none"
        if not self._has_layout_rules and not element.attr("style"):
            return ""
        style = computed_style(element)
        # Visibility is inherited, so inside a closed section it says nothing new.
        return "none" if style["visibility"] == "hidden" and not outer.tucked else style["display"]

    def _can_be_opened(self, element: Element) -> bool:
        control = next((node for node in element.previous_siblings if isinstance(node, Element)), None)
        return (
            element.attr("role") == "tabpanel"
            or element.attr("hidden") == "until-found"
            or element.attr("id") in self._controlled
            or bool(_FOLDS.search(element.attr("class") or ""))
            or (control is not None and control.attr("aria-expanded") == "false")
        )

    def _resolve(self, href: str) -> str:
        with suppress(ValueError):
            return urljoin(self._url, href) if self._url and not href.startswith(("#", "http")) else href
        return href

    def _flush(self, place: _Place) -> None:
        if self._runs:
            self._emit(tuple(self._runs), place)
            self._runs.clear()

    def _emit(self, runs: tuple[Run, ...], place: _Place) -> None:
        if any(run.text.strip() for run in runs):
            n = len(self._blocks)
            self._blocks.append(
                RawBlock(n, runs, place.tag, tuple(place.within), n, place.anchor, place.number, place.tucked)
            )


def _numbered(element: Element) -> Iterator[tuple[turbohtml.Node, int | None]]:
    """The children as drawn, shadow trees included, and the number of each that is an item of an ordered list."""
    count = 0
    for child in element.flattened_children:
        is_item = element.tag == "ol" and isinstance(child, Element) and child.tag == "li"
        count += is_item
        yield child, count if is_item else None
