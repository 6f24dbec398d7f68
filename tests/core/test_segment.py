from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenlens.normalise import normalise
from greenlens.records.blocks import LINE_BREAK, Block, Box, Piece
from greenlens.segment import segment
from greenlens.segment.boundaries import LONGEST, cut


def sentences(text, **fields):
    return [each.text for each in segment(Block(0, text, **fields))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Vey saved approx. 40 t.", "That is e.g. Mill No. 2 alone."],
        ["It is made by Quill Ltd.", "We thank them."],
        ["Quill Inc. Europe runs on wind power."],
        ["The U.S. Department of Energy agrees.", "So do we."],
        ["We said no.", "Then we left."],
        ["We stay below 1.5 °C.", "Nothing else will do."],
        ["It covers Scope 1 and 2.", "Suppliers come next."],
        ["Ab dem 1. Januar liefern wir u. a. Ökostrom.", "Das spart 3 Mio. Tonnen."],
        ["Jede 3. Flasche wird recycelt."],
        ["Vi bruker bl.a. Svanemerket papir.", "Det er bra."],
        ["« Nous recyclons tout. »", "Vraiment ?", "Oui."],
        ['She said "It is green."', "We agree."],
        ["We cut waste.", "iPhone cases come next."],
        ["our bags are green.", "they hold a lot."],
        ["Usamos papel.", "¿Por qué?", "Porque sí."],
    ],
)
def test_spaced_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["It saves 30%.", "Order now!", "We ship fast."],
        ["IT IS ALL RECYCLED.", "WE MEAN IT."],
        ["See www.quill.example/Eco.Range or QUILL.COM for ASP.NET and v2.5 news."],
        ["我们使用再生纸。", "排放减少了3.5%！", "是吗？"],
        ["社長は「排出をなくす。」と述べた。", "次は水です。"],
    ],
)
def test_run_together_sentences(expected):
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Weighs 5 kg/Made from recycled steel", ["Weighs 5 kg", "Made from recycled steel"]),
        ("Made from/recycled steel", ["Made from recycled steel"]),
        ("Hergestellt aus/Altpapier", ["Hergestellt aus Altpapier"]),
        ("我们使用/再生纸。", ["我们使用再生纸。"]),
        ("• Plastic-free • Vegan | Ships fast", ["Plastic-free", "Vegan", "Ships fast"]),
    ],
)
def test_line_breaks_and_lists(text, expected):
    assert sentences(text.replace("/", LINE_BREAK)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Net zero by 2030². It covers 40 m² of roof.", ["Net zero by 2030.", "It covers 40 m² of roof."]),
        ("Carbon neutral.* Buy now.[3] *By offsets", ["Carbon neutral.", "Buy now.", "By offsets"]),
        ("Ganz aus Altpapier*\n*Nur der Deckel", ["Ganz aus Altpapier", "Nur der Deckel"]),
        ("Fully recycled* *Lid only", ["Fully recycled", "Lid only"]),
        ("Unsere Kund*innen sparen CO².", ["Unsere Kund*innen sparen CO²."]),
    ],
)
def test_typed_footnote_marks_are_left_out(text, expected):
    assert sentences(text) == expected


def test_boxes_follow_the_sentence_and_merge_along_a_line():
    boxes = [
        Box(1, 0.1, 0.1, 0.2, 0.12),
        Box(1, 0.205, 0.1, 0.3, 0.12),
        Box(1, 0.31, 0.1, 0.4, 0.12),
        Box(2, 0, 0, 1, 1),
    ]
    pieces = tuple(Piece(*span, box) for span, box in zip([(0, 3), (4, 8), (9, 12), (13, 17)], boxes, strict=True))
    first, second = segment(Block(0, "One two. Ten six.", pieces=pieces))
    assert first.boxes == (Box(1, 0.1, 0.1, 0.3, 0.12),)
    assert second.boxes == tuple(boxes[2:])


@pytest.mark.parametrize(
    "unit", ["word ", "a", "1. ", ".", "*", " ", "•", "」", LINE_BREAK, "A.", "\xad", "² ", "[1]", "再"]
)
def test_endless_text_is_cut_into_bounded_pieces(unit):
    text = f"Start {unit * 30_000} end"
    assert all(end - start <= LONGEST for start, end in cut(text))
    assert sentences(text)[-1].endswith("end")


BITS = [*".!?…。」\"'()* \n\xa0\xad•|²ﬁ🌍再\ud800\0", LINE_BREAK, "We", "green", "No", "z. B", "3", "[1]", "É", "ß"]
TEXTS = st.lists(st.sampled_from(BITS) | st.characters(), max_size=40).map("".join)


@settings(max_examples=500)
@given(TEXTS)
def test_cuts_cover_the_text(text):
    assert "".join(text[start:end] for start, end in cut(text)) == text


@settings(max_examples=500)
@given(TEXTS)
def test_offsets_lead_back_to_the_sentence(text):
    found = segment(Block(0, text))
    assert all(a.end <= b.start for a, b in pairwise(found))
    for each in found:
        assert each.text == normalise(each.text) != ""
        assert each.marks or each.text == normalise(text[each.start : each.end])
