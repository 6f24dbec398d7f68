import csv
import io
import re

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import greenlens
from greenlens import export
from greenlens.export.spreadsheet import csv_bytes
from greenlens.export.words import RISK_NOTE, page_ranges
from greenlens.records.blocks import Unread

SCANNED = Unread("scanned", "These pages are pictures.", (4, 5, 6, 9))


def rows(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def reviewed(client, upload):
    """The id of a report whose flagged claim has a review."""
    id = upload(region="UK")
    claim = next(each for each in client.get(f"/v1/reports/{id}").json["sentences"] if each.get("findings"))
    client.put(f"/v1/reports/{id}/reviews/{claim['key']}", json={"status": "done", "note": "Asked the mill"})
    return id


def readable(format, data):
    if format != "pdf":
        return data.decode()
    notes = (note.get_object() for page in pypdf.PdfReader(io.BytesIO(data)).pages for note in page.annotations or ())
    return " ".join(note.get("/Contents", "") for note in notes)


@pytest.mark.parametrize("format", export.FORMATS)
def test_every_export_carries_risk_region_unread_parts_findings_and_reviews(services, reviewed, format):
    report = replace(services.report(reviewed), unread=(SCANNED,))
    [finding] = report.claims[0].findings

    text = readable(format, export.export(report, format, pdf=services.pdf(reviewed)[0]))

    assert re.search(rf"\b{report.scores.greenwashing_risk}\b", text)
    for part in (RISK_NOTE, "UK", SCANNED.message, finding.reference, "Asked the mill"):
        assert part in text


def test_the_csv_files_have_a_row_for_each_sentence_or_claim(client, reviewed):
    sentences = client.get(f"/v1/reports/{reviewed}/export?format=csv")
    claims = rows(client.get(f"/v1/reports/{reviewed}/export?format=claims-csv").data)

    assert "Brindle-report-sentences.csv" in sentences.headers["Content-Disposition"]
    assert [row["text"] for row in rows(sentences.data)][2] == "The café is open on Mondays."
    assert [(row["page"], row["verdict"], row["findings"], row["words_at_fault"]) for row in claims] == [
        ("1", "flagged", "unqualified-disposal", "biodegradable"),
        ("2", "checkable", "", ""),
    ]


def test_the_batch_csv_says_too_few_in_place_of_a_number(client, reviewed):
    [row] = rows(client.post("/v1/batch/csv", json={"ids": [reviewed]}).data)

    assert (row["company"], row["year"], row["region"], row["greenwashing_risk"]) == ("Brindle", "2023", "UK", "50")
    assert row["cheap_talk"] == row["claims_per_1000"] == "too few sentences"
    assert (row["findings"], row["reviews"]) == ("unqualified-disposal: 1", "done: 1")
    assert RISK_NOTE in row["greenwashing_risk_note"]


def test_an_unread_document_never_looks_clean():
    report = greenlens.analyse_text("Наша упаковка полностью перерабатывается и совершенно не вредит природе.")

    [sentence] = rows(export.export(report, "csv"))
    [no_claim] = rows(export.export(report, "claims-csv"))

    assert (sentence["read"], sentence["claim"]) == ("false", "")
    assert "Russian" in no_claim["not_read"]
    assert "Russian" in export.export(report, "html").decode()


@given(st.text("=+-@＝ \t\r\n;,\"'a1é"))
def test_no_cell_starts_a_formula_whichever_separator_splits_the_file(text):
    written = csv_bytes(["a", "b"], [[text, -3]]).decode("utf-8-sig")

    [_, (cell, number)] = csv.reader(io.StringIO(written, newline=""))
    assert (cell.replace("'", ""), number) == (text.replace("'", ""), "-3")
    assert not cell.lstrip().startswith(tuple("=+-@＝"))
    for row in csv.reader(io.StringIO(written, newline=""), delimiter=";"):
        assert not any(part.startswith(tuple("=+-@＝")) for part in row)


def test_the_html_report_keeps_text_as_text_and_loads_nothing():
    markup = "<script>alert(1)</script><img src=x>"
    report = greenlens.analyse_text(f"We cut our carbon emissions by 40% {markup}.")
    report = replace(report, title=markup, url="javascript:alert(1)")

    page = export.export(report, "html").decode()

    assert "40% &lt;script&gt;" in page.replace("</mark>", "")
    assert not re.search(r'<script|<img|<link|url\(|@import|href="javascript', page)


def test_the_html_report_marks_the_words_at_fault():
    page = export.export(greenlens.analyse_text("Our jackets are eco-friendly."), "html").decode()

    assert "Our jackets are <mark>eco-friendly</mark>." in page


def test_each_link_in_the_html_report_leads_to_sentences(client, reviewed):
    page = client.get(f"/v1/reports/{reviewed}/export?format=html&sdg=1").text

    name = re.search(r'id="(f\d+)">Human capital, negative', page)[1]
    listed = {figure for classes in re.findall(r'<li class="([^"]+)"', page) for figure in classes.split()}
    assert set(re.findall(r'href="#(f\d+)"', page)) == listed
    assert re.search(rf'<li class="[^"]*\b{name}\b[^"]*">Two of our employees', page)
    assert "SDG index" in page


def test_the_html_report_lists_pledges_by_their_year():
    report = greenlens.analyse_text("We will reach net zero by 2050.\n\nWe will halve our carbon emissions by 2030.")

    pledges = export.export(report, "html").decode().partition("<h2>Pledges")[2].partition("</table>")[0]

    assert pledges.index("halve our carbon") < pledges.index("reach net zero")


def test_a_local_file_is_named_without_its_folders():
    report = replace(greenlens.analyse_text("Our jackets are eco-friendly."), url="file:///deals/a%20b.txt")

    assert rows(export.export(report, "csv"))[0]["source"] == "a b.txt"
    assert b"deals" not in export.export(report, "html")
    assert export.file_name(replace(report, title="../CON: é?.PDF"), "json") == "CON-é.json"


def test_page_ranges():
    assert (page_ranges(SCANNED.pages), page_ranges([2])) == ("Pages 4–6, 9", "Page 2")
