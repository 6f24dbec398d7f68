from email.message import EmailMessage

import pytest

import greenlens
from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.read import read

CLAIM = "Our “Café” boxes are made from 80% recycled paper."


def page(body, head=""):
    return greenlens.analyse(f"<!doctype html><meta charset=utf-8>{head}<body>{body}".encode())


def texts(report):
    return [sentence.text for sentence in report.sentences]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("wrapper", ["{}\r\n", "<html><body><p>{}</p>"])
def test_every_way_of_saving_gives_the_same_text(encoding, wrapper):
    assert texts(greenlens.analyse(wrapper.format(CLAIM).encode(encoding))) == [CLAIM]


def test_a_page_saved_as_a_single_file():
    archive = EmailMessage()
    archive.add_related(f"<meta charset=utf-8><title>Boxes</title><p>{CLAIM}", subtype="html", cte="quoted-printable")
    report = greenlens.analyse(archive.as_bytes())
    assert (report.title, texts(report)) == ("Boxes", [CLAIM])


def test_lines_of_a_list_stand_alone_and_wrapped_lines_join():
    text = "Made from recycled steel and old tin cans\nShips in two days from our shop in Leeds\n- one more\n- and this"
    assert len(greenlens.analyse_text(text).sentences) == 4
    wrapped = "Every single parcel that we send across\nEurope travels in an eco-\nfriendly box made of paper."
    assert texts(greenlens.analyse_text(wrapped)) == [
        "Every single parcel that we send across Europe travels in an eco-friendly box made of paper."
    ]


def test_markdown_and_a_stray_nul_do_not_reach_the_sentence():
    marked = "# Boxes\nOur “Café” boxes are **made from** 80% [recycled paper](https://a.example/b).\0"
    assert texts(greenlens.analyse(marked.encode())) == ["Boxes", CLAIM]


def test_style_sheets_hide_text_but_not_for_print_alone():
    style = "<style>.gone{display:none} @media print{.screen{display:none}}</style>"
    assert texts(page("<p class=gone>Not here</p><p class=screen>Seen here</p>", style)) == ["Seen here"]


def test_text_that_a_reader_can_open_is_read_and_said_to_be_tucked_away():
    report = page(
        "<details><summary>More facts</summary>In details</details><div role=tabpanel hidden>In a tab</div>"
        "<img alt='In a picture'><textarea>Typed</textarea><div contenteditable>Edited</div>"
    )
    assert [(s.text, s.tucked) for s in report.sentences] == [
        ("More facts", None),
        ("In details", "collapsed"),
        ("In a tab", "collapsed"),
        ("In a picture", "alt"),
    ]


def test_a_baker_may_speak_of_cookies():
    report = page(
        "<p>Our cookies come in compostable wrappers.</p><p>This website uses cookies for a better environment."
    )
    assert texts(report) == ["Our cookies come in compostable wrappers."]


def test_spans_that_only_a_missing_style_sheet_parted():
    assert texts(page("<span>Saves water</span><span>Made in Italy</span>")) == ["Saves water", "Made in Italy"]
    assert texts(page("<b>Eco</b>Vero is a fibre")) == ["EcoVero is a fibre"]


@pytest.mark.parametrize(
    "body",
    [
        "<p>It is green.<sup><a href='#n'>7</a></sup></p><p>Other text</p><p id=n>Only the lid.</p>",
        "<p>It is green<sup>2</sup>.</p><p><sup>1</sup> Other text</p><p><sup>2</sup> Only the lid.</p>",
        "<p>It is green<sup>2</sup>.</p><ol><li>Other text<li>Only the lid.</ol>",
        "<p>It is green*. Other text.</p><p>*Only the lid.</p>",
    ],
)
def test_a_footnote_is_tied_to_its_mark(body):
    first, *_, last = page(body).sentences
    assert (first.text, first.footnotes, last.kind) == ("It is green.", ("Only the lid.",), "footnote")


def test_a_customers_review_is_quoted_and_a_preview_is_not():
    report = page(f"<div class=review-text><p>{CLAIM}</div><div class=preview-text><p>{CLAIM}</div>")
    assert [claim.quoted for claim in report.claims] == [True, False]


def test_exponents_and_ordinals_are_no_marks():
    assert texts(page("<p>Our 1<sup>st</sup> roof has 40 m<sup>2</sup>.")) == ["Our 1st roof has 40 m2."]


def test_ten_thousand_nested_elements():
    assert texts(page("<div><span>" * 5_000 + CLAIM)) == [CLAIM]


def test_a_page_without_text_is_unread_not_clean():
    report = page("<script>draw()</script>")
    assert ([part.reason for part in report.unread], report.scores.greenwashing_risk) == (["no-text"], None)


@pytest.mark.parametrize(
    ("data", "name", "code", "words"),
    [
        (b"", "a.txt", "empty", "empty"),
        (b"PK\x03\x04rest", "a.pdf", "unsupported", "Word"),
        (b"\x89PNG\r\n", "a.html", "unsupported", "image"),
        (b"\x7fELF\0\0\0\x01", "a.txt", "unsupported", "not a PDF"),
        (b"<html><h1>Sign in", "a.pdf", "not-pdf", "login"),
        (b"%PDF-1.7\n1 0 obj", "a.pdf", "damaged-pdf", "damaged"),
        (b"a" * (limits.MARKUP_BYTES + 1), "a.txt", "too-large", "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_its_cause(data, name, code, words):
    with pytest.raises(GreenlensError, match=words) as raised:
        read(data, name=name)
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Наша упаковка полностью перерабатывается.", "Russian"),
        ("우리의 포장재는 친환경 소재로 만들어졌습니다.", "Korean"),
        ("Nasze opakowania są w pełni przyjazne dla środowiska.", "Polish"),
    ],
)
def test_a_language_that_is_not_covered_is_reported_as_not_read(text, name):
    for report in (greenlens.analyse_text(text), greenlens.analyse_text(f"{CLAIM} {CLAIM}\n\n{text}")):
        assert [name in part.message for part in report.unread] == [True]
        assert [sentence.text for sentence in report.sentences if sentence.unread] == [text]


@pytest.mark.parametrize(
    ("text", "code"), [("能耗降低40%。", "zh"), ("Posen er laget av papir.", "no"), ("Posen er lavet af papir.", "da")]
)
def test_close_languages_are_told_apart(text, code):
    assert greenlens.analyse_text(text).language == code


def test_a_short_line_takes_the_language_of_its_document_not_of_the_template():
    report = greenlens.analyse(b"<html lang=en><p>Wir liefern alle Pakete mit dem Fahrrad aus.</p><p>Fair</p>")
    assert [sentence.language for sentence in report.sentences] == ["de", "de"]
