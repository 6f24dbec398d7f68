"""Footnote marks that are typed into the text, and the tie from any mark to its note."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from greenlens.records.blocks import Mark, Segment

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN_DIGITS = str.maketrans(_RAISED + "＊", "0123456789*", "[]⁾)")
_SIGN = rf"[*＊†‡]{{1,4}}+|※\d{{0,2}}|[{_RAISED}]{{1,3}}+⁾?|\[\d{{1,3}}\]"
_TYPED = re.compile(rf"(?:{_SIGN})(?![A-Za-zÀ-ÿ0-9])")  # a letter follows in "Kund*innen" and "*Small print"
_LABEL = re.compile(rf"(?:{_SIGN})\)?")
_UNIT = re.compile(r"(?:(?<![^\W\d_])(?:[kcdmNS]?m|ft|yd|mi)|(?<![A-Z])(?:[kM]?t?CO|NO|SO))$")
_LONGEST_NOTE = 8  # sentences; a link to anything longer leads to a section, not to a note


def is_exponent(before: str, raised: str) -> bool:
    """Whether a raised character belongs to the word before it, as in m² or the common misprint CO²."""
    return raised in ("2", "3", "²", "³") and bool(_UNIT.search(before[-6:]))


def typed_marks(text: str) -> Iterator[Mark]:
    """Marks such as "neutral*" and "2030²"."""
    for found in _TYPED.finditer(text):
        before = text[max(found.start() - 6, 0) : found.start()]
        spaced = before[-1:].isspace() and not text.startswith((".", ","), found.end())
        if before and not spaced and not is_exponent(before, found[0]):
            yield Mark(found.start(), found.end(), (found[0].translate(_PLAIN_DIGITS),))


def note_label(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The name and end of the label that opens small print, as in "*Based on offsets"."""
    found = _LABEL.match(text, start, end)
    return (found[0].translate(_PLAIN_DIGITS), found.end()) if found else None


def tie(segments: Sequence[Segment], blocks: Sequence[int], pages: Sequence[int | None]) -> dict[int, list[list[int]]]:
    """For each sentence with marks, the notes that they name. A note is the places of its sentences."""
    marked = [place for place, each in enumerate(segments) if each.marks]
    notes = _notes_by_name(segments, blocks) if marked else {}
    tied: dict[int, list[list[int]]] = defaultdict(list)
    for place in marked:
        for mark in segments[place].marks:
            for note in _notes_for(mark, place, notes):
                near = (pages[note[0]] or 0) - (pages[place] or 0) <= 1 or len(notes.get(mark.names[0], ())) == 1
                if near and place not in note and note not in tied[place]:
                    tied[place].append(note)
    return tied


def _notes_by_name(segments: Sequence[Segment], blocks: Sequence[int]) -> dict[str, list[list[int]]]:
    notes: dict[str, list[list[int]]] = defaultdict(list)
    for place, each in enumerate(segments):
        for name in each.note_names:
            found = notes[name]
            if found and found[-1][-1] == place - 1 and (name.startswith("#") or blocks[place - 1] == blocks[place]):
                found[-1].append(place)
            else:
                found.append([place])
    return notes


def _notes_for(mark: Mark, place: int, notes: dict[str, list[list[int]]]) -> Iterator[list[int]]:
    """A link's target if it is a note, else the next note with each label, else that item of the last numbered list."""
    for name in mark.names:
        if name.startswith("#") and (found := notes.get(name)) and len(found[0]) <= _LONGEST_NOTE:
            yield found[0]
            return
    for name in (name for name in mark.names if not name.startswith("#")):
        labelled = notes.get(name, [])
        if (after := bisect_right(labelled, place, key=lambda note: note[0])) < len(labelled):
            yield labelled[after][:_LONGEST_NOTE]
        elif (items := notes.get(f"{name}.")) and items[-1][0] > place:
            yield items[-1][:_LONGEST_NOTE]
