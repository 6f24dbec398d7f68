import gzip

import pytest

import greenlens
from greenlens.cli.fetch import download, get
from greenlens.errors import GreenlensError
from sites import HTML, Site, page, redirect


def refusal(action, *args, **options):
    with pytest.raises(GreenlensError) as caught:
        action(*args, **options)
    assert "\n" not in caught.value.message
    return caught.value


def test_redirects_are_followed_without_cookies(site):
    site.routes |= {"/old": redirect("/caf%C3%A9"), "/caf%C3%A9": page("Menu", "Soup")}
    got = download(f"{site.url}/old")
    assert (got.url, got.name) == (f"{site.url}/caf%C3%A9", "café.html")
    assert download(f"{site.url}/café").data == got.data
    assert [headers["Cookie"] for _, headers in site.requests] == [None] * 3


def test_only_web_addresses_are_fetched(site, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret", encoding="utf-8")
    site.routes["/out"] = redirect(secret.as_uri())
    assert refusal(download, secret.as_uri()).code == "bad-request"
    assert "not a web address" in refusal(download, f"{site.url}/out").message


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
@pytest.mark.parametrize(("label", "codec", "words"), [("latin1", "cp1252", "Größe – 5 €"), ("sjis", "cp932", "環境")])
def test_the_charset_in_the_header_is_honoured(site, kind, label, codec, words):
    body = f'<meta charset="utf-8"><p>{words}' if kind == "text/html" else words
    site.routes["/"] = 200, {"Content-Type": f"{kind}; charset={label}"}, body.encode(codec)
    assert [sentence.text for sentence in greenlens.analyse(download(site.url).data).sentences] == [words]


def test_a_pdf_served_as_a_page_is_left_as_it_is(site):
    site.routes["/report.pdf"] = 200, HTML, b"%PDF-1.7\n\xff\xfe"
    assert download(f"{site.url}/report.pdf").data == b"%PDF-1.7\n\xff\xfe"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (redirect("/login"), "login page"),
        (redirect("/report.pdf"), "without end"),
        ((403, {}, b""), "status 403"),
        ((200, {"Content-Length": 99}, b"%PDF-1.7"), "closed before the end"),
    ],
)
def test_a_failed_download_names_its_cause(site, answer, cause):
    site.routes |= {"/report.pdf": answer, "/login": page("Sign in")}
    assert cause in refusal(download, f"{site.url}/report.pdf").message


@pytest.mark.parametrize(
    "answer",
    [
        (200, {}, bytes(2000)),
        (200, {"Content-Length": None}, bytes(2000)),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2000))),
    ],
)
def test_the_size_limit_holds(site, answer):
    site.routes["/"] = answer
    assert get(site.url, limit=2000).data == bytes(2000)
    assert refusal(get, site.url, limit=1999).code == "too-large"


def test_a_silent_or_absent_server_is_an_error():
    with Site() as site:
        site.routes["/"] = site.stall
        assert refusal(get, site.url, seconds=0.05).code == "timeout"
    assert refusal(download, site.url).code == "download"
