"""What the benchmark reads: real pages and reports, and larger inputs made of real sentences that never repeat."""

import html
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from greenlens.read.pdf import page_sizes
from pdfs import make_pdf

SENTENCE = "Our boxes are made from 80% recycled paper."


class Inputs:
    """`data` holds docs/html, docs/pdf and pool/*.jsonl, whose rows have `text`."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch
        self.pages = sorted((data / "docs" / "html").glob("*.html"))
        self.reports = {
            path: len(page_sizes(path.read_bytes())) for path in sorted((data / "docs" / "pdf").glob("*.pdf"))
        }
        self.product_page = next((path for path in self.pages if "backpack" in path.name), self.pages[0])

    def report(self, pages: int) -> Path:
        """The real report that is nearest to this length."""
        return min(self.reports, key=lambda path: abs(self.reports[path] - pages))

    def sentences(self) -> Iterator[str]:
        for path in sorted((self.data / "pool").glob("*.jsonl")):
            rows = map(json.loads, path.read_bytes().splitlines())
            yield from (row["text"] for row in rows if len(row["text"]) < 260 and row["text"].isascii())

    def paragraphs(self) -> Iterator[str]:
        sentences = self.sentences()
        while group := list(islice(sentences, 4)):
            yield " ".join(group)

    def huge_page(self) -> Path:
        """5 MB, nearly all of it text."""
        path, paragraphs = self.scratch / "huge.html", self.paragraphs()
        with path.open("w", encoding="utf-8") as page:
            page.write("<!doctype html><meta charset=utf-8><title>A huge page</title>")
            while page.tell() < 5_000_000:
                page.write(f"<p>{html.escape(next(paragraphs))}</p>\n")
        return path

    def made_report(self, pages: int) -> Path:
        """24 sentences a page."""
        path, paragraphs = self.scratch / f"made-{pages}.pdf", self.paragraphs()
        path.write_bytes(make_pdf(*(list(islice(paragraphs, 6)) for _ in range(pages))))
        return path
