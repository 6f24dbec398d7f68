import io

import pypdf
import pytest
from PIL import Image, ImageChops

import greenlens
from greenlens.export.annotated import annotated_pdf
from greenlens.read.pdf import render_page
from pdfs import Sheet, Text, make_pdf

CLAIM = "Our packaging is eco-friendly and good for the planet."


def picture(data, password):
    return Image.open(io.BytesIO(render_page(data, password, 1, 595)[0])).crop((0, 100, 595, 842))


@pytest.mark.parametrize(("rotate", "password"), [(0, "secret"), (90, None), (180, None), (270, None)])
def test_a_highlight_covers_its_claim_and_gives_the_reason(rotate, password):
    data = make_pdf(Sheet([Text(CLAIM, y=300)], rotate=rotate, margin=40), password=password)
    report = greenlens.analyse(data, password=password)
    copy = annotated_pdf(report, data, password)

    reader = pypdf.PdfReader(io.BytesIO(copy), password=password)
    summary, highlight = (annotation.get_object() for annotation in reader.pages[0].annotations)
    assert reader.is_encrypted == bool(password)
    assert "Greenwashing risk" in summary["/Contents"]
    assert highlight["/Subtype"] == "/Highlight"
    assert report.claims[0].findings[0].why in highlight["/Contents"]

    change = ImageChops.difference(picture(data, password), picture(copy, password)).convert("L")
    (box,) = report.claims[0].boxes
    expected = (box.left * 595, box.top * 842 - 100, box.right * 595, box.bottom * 842 - 100)
    assert change.point(lambda grey: 255 * (grey > 25)).getbbox() == pytest.approx(expected, abs=3)
