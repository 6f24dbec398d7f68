"""Sentences come out whole and in order, whatever the page does to them."""

import pytest

from greenlens.read.pdf import open_pdf
from greenlens.segment import segment
from pdfs import Sheet, Text, make_pdf

LEFT = "We opened two plants last year. Both\nof them run on power that comes from"
RIGHT = "wind farms in the North Sea. A third\nplant will follow them next spring."
WHOLE = [
    "We opened two plants last year.",
    "Both of them run on power that comes from wind farms in the North Sea.",
    "A third plant will follow them next spring.",
]


def blocks(*pages):
    return [block for part in open_pdf(make_pdf(*pages)).parts for block in part.blocks]


def segments(*pages):
    return [found for block in blocks(*pages) for found in segment(block)]


def sentences(*pages):
    return [found.text for found in segments(*pages)]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_sentence_crosses_columns_on_a_turned_and_cropped_page(rotate):
    found = segments(Sheet([Text(RIGHT, x=300), Text(LEFT)], rotate=rotate, margin=40))
    assert [sentence.text for sentence in found] == WHOLE
    (first,), (rest, _, far) = found[0].boxes, found[1].boxes
    assert (first.left * 595, first.bottom * 842) == pytest.approx((72, 122.5), abs=1)
    assert first.right <= rest.left
    assert far.left * 595 == pytest.approx(300, abs=1)


def test_columns_drawn_row_by_row_are_not_interleaved():
    rows = enumerate(zip(LEFT.split("\n"), RIGHT.split("\n"), strict=True))
    texts = [Text(line, x=x, y=120 + 12 * row) for row, pair in rows for x, line in zip((72, 270), pair, strict=True)]
    assert sentences(texts) == WHOLE


def test_two_column_sections_above_one_another_keep_their_own_sentences():
    left, right = "Our trucks are old and they will be\nreplaced in the next two years by", "electric ones."
    page = [Text(LEFT), Text(RIGHT, x=300), Text("Fleet", y=156, size=13), Text(left, y=175), Text(right, x=300, y=175)]
    fleet = "Our trucks are old and they will be replaced in the next two years by electric ones."
    assert sentences(page) == [*WHOLE, "Fleet", fleet]


def test_a_sentence_crosses_a_page_past_its_header_and_number():
    def page(number, text):
        return [Text(f"Acme Report 2024 | {number}", y=40), Text(text), Text(f"Page {number} of 2", y=810)]

    found = segments(page(1, LEFT), page(2, RIGHT))
    assert [sentence.text for sentence in found] == WHOLE
    assert [box.page for box in found[1].boxes] == [1, 1, 2]


def test_a_sentence_that_every_page_repeats_is_not_a_header():
    assert sentences(*["Our bags are made of recycled nylon."] * 8) == ["Our bags are made of recycled nylon."] * 8


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("The box and the lid are recy-\nclable.", "The box and the lid are recyclable."),
        ("The box and the lid are carbon-\nneutral.", "The box and the lid are carbon-neutral."),
        ("Wir fördern den Umwelt-\nund Klimaschutz.", "Wir fördern den Umwelt- und Klimaschutz."),
        ("Wir senken die CO2-\nEmissionen.", "Wir senken die CO2-Emissionen."),
        ("我们减少了温室气体\n的排放。", "我们减少了温室气体的排放。"),
    ],
)
def test_line_ends(lines, expected):
    assert sentences([Text(lines)]) == [expected]


def test_headings_and_bullets_stand_alone():
    page = [
        Text("Our packaging", y=100, bold=True),
        Text("• no plastic film\n• less ink\n• paper from mills\n  nearby", y=113),
    ]
    assert [(block.kind, block.text) for block in blocks(page)] == [
        ("heading", "Our packaging"),
        ("bullet", "no plastic film"),
        ("bullet", "less ink"),
        ("bullet", "paper from mills nearby"),
    ]


def test_figures_in_a_table_are_left_out():
    table = [Text("Direct emissions\nWater withdrawn"), Text("12.5\n3,400", x=200), Text("11.0\n3,100", x=260)]
    assert sentences(table) == ["Direct emissions", "Water withdrawn"]


def test_a_contents_page_is_left_out():
    titles = "Foreword\nClimate neutral by 2030\nOur people\nSupply chain\nGreen products"
    contents = [Text("Contents", y=90, size=18), Text(titles), Text("2\n5\n11\n18\n30", x=400)]
    assert sentences(contents, "We make bags.") == ["We make bags."]


def test_a_footnote_is_tied_to_its_mark_and_a_unit_keeps_its_power():
    claim = [Text("We are carbon neutral"), Text("1", x=169.5, y=116.5, size=6), Text(".", x=173)]
    unit = [Text("The roof covers 900 m", y=160), Text("2", x=171.5, y=156.5, size=6), Text(".", x=175, y=160)]
    first, second, note = blocks([*claim, *unit, Text("1 Through offsets.", y=780, size=7)])
    assert [(found.text, found.marks[0].names) for found in segment(first)] == [("We are carbon neutral.", ("1",))]
    assert second.text == "The roof covers 900 m²."
    assert (note.kind, note.note_names, note.text) == ("footnote", ("1",), "Through offsets.")


def test_overprinted_text_is_read_once():
    copies = [Text("All our wool is traceable.", x=72 + shift, y=120 + shift) for shift in (0, 0.3, 0.6)]
    assert sentences(copies) == ["All our wool is traceable."]


def test_a_large_figure_joins_its_caption():
    assert sentences([Text("30%", size=30), Text("less water than in 2019", y=138)]) == ["30% less water than in 2019"]


def test_text_outside_the_crop_box_is_not_read():
    assert sentences(Sheet([Text("We make bags."), Text("Printer's proof", y=-20)], margin=50)) == ["We make bags."]


@pytest.mark.parametrize("turn", [90, 180, 270, 20])
def test_text_at_an_angle(turn):
    assert sentences([Text("Made with solar power.", x=300, y=400, turn=turn)]) == ["Made with solar power."]
