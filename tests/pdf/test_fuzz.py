"""Whatever lies on a page, the layout rules give well-formed blocks."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

from greenlens.read.pdf.flow import flow
from greenlens.read.pdf.garbage import sift
from greenlens.read.pdf.messages import Page
from greenlens.read.pdf.page import lay_out
from greenlens.read.pdf.runs import Run
from greenlens.segment import segment

WORDS = [
    "We cut waste by",
    "the",
    "plants.",
    "Contents",
    "eco-",
    "recy\x02",
    "\xad",
    "•",
    "–",
    "(1)",
    "1",
    "2",
    "²",
    "*",
]
WORDS += ["30%", "1 Note", "a)", "CO", "m", "W", "减少。", "排放", "\ud83c", "\x00", "\uf0b7", ".....9", ",", "٣", "①"]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "150"))

text = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
step = st.tuples(
    text,
    st.sampled_from([0, 0, 2, 7, 30, -5, None, None]),  # the gap before it, or None for a new line
    st.sampled_from([0, 0, 0, -4, 2, 40, -300]),
    st.sampled_from([10, 10, 10, 6, 1, 30, 500]),
    st.sampled_from(["Sans", "Sans-Bold", "Wingdings"]),
    st.sampled_from([0, 0, 0, 0, 1, 2, 3]),
)


def page_of(number, steps):
    runs, x, y = [], 50.0, 50.0
    for drawn, (words, gap, drop, size, font, turn) in enumerate(steps):
        left, y = (50.0, y + 12) if gap is None else (x + gap, y)
        x = left + len(words) * size / 2
        runs.append(Run(words, left, x, y + drop, size, font, font, drawn, bool(gap), turn))
    return Page(number, lay_out(sift(runs, set())[0], number, 595, 842))


@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(step, max_size=25), min_size=1, max_size=3))
def test_any_layout_gives_well_formed_blocks(pages):
    parts = list(flow((page_of(*numbered) for numbered in enumerate(pages, 1)), has_tesseract=False))
    blocks = [block for part in parts for block in part.blocks]
    assert [part.pages_done for part in parts] == list(range(1, len(pages) + 1))
    assert [block.id for block in blocks] == list(range(len(blocks)))
    for block in blocks:
        offsets = [offset for piece in block.pieces for offset in (piece.start, piece.end)]
        assert offsets == sorted(offsets)
        assert all(0 <= mark.start < mark.end <= len(block.text) for mark in block.marks)
        assert "".join(block.text[piece.start : piece.end] for piece in block.pieces).replace(
            " ", ""
        ) == block.text.replace(" ", "")
        assert all(0 <= p.box.left <= p.box.right <= 1 and 0 <= p.box.top <= p.box.bottom <= 1 for p in block.pieces)
        assert "\x02" not in block.text
        assert all(found.boxes for found in segment(block))
