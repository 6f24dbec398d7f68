"""How fast history is with 10,000 documents in it. To run it alone: `python scripts/timing/history.py [DOCUMENTS]`."""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from greenlens.files import Upload, analyse_file
from greenlens.infer.encoder import Encoder
from greenlens.infer.model import Model
from greenlens.judge.compare import compare
from greenlens.pipeline import Analysed, new_id
from greenlens.records.history import Lookup
from greenlens.store import Store
from greenlens.store.archive import export_history
from greenlens.store.erasing import Scope

_ROWS = Path(__file__).parents[2] / "data" / "written"
_PAGE_SENTENCES = 30
_REPORT_SENTENCES = 2_000
_REPORT_EVERY = 200  # one document in this many is a long report, kept whole
_SITES = 500
_WORD_SEARCHES = (
    Lookup(q="recycled"),
    Lookup(q="net zero 2050"),
    Lookup(q="the"),
    Lookup(q="再生"),
    Lookup(q="EU"),
    Lookup(q="absentword"),
    Lookup(q="packaging", verdict="flagged"),
    Lookup(q="energy", site="site7.example", since="2020-01-01"),
    Lookup(finding="generic", sdg=12),
    Lookup(),
)
_MEANING_SEARCHES = (
    Lookup(q="flights that do not warm the planet"),
    Lookup(q="Verpackung aus Altpapier"),
    Lookup(q="our emissions will fall", verdict="flagged"),
)


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return round(1000 * (time.perf_counter() - start), 1)


def _samples(encoder: Encoder) -> tuple[list[Analysed], list[Analysed]]:
    """A hundred pages and two reports, drawn from the training sentences and really analysed."""
    lines = (line for path in sorted(_ROWS.glob("*.jsonl")) for line in path.read_bytes().splitlines())
    texts = [json.loads(line)["text"] for line in lines]
    chance = random.Random(0)

    def document(length: int) -> Analysed:
        return analyse_file(Upload("\n\n".join(chance.choices(texts, k=length)).encode(), "sample.txt"), encoder)

    return [document(_PAGE_SENTENCES) for _ in range(100)], [document(_REPORT_SENTENCES) for _ in range(2)]


def _save(store: Store, sample: Analysed, number: int) -> None:
    """Save a sample as a document of its own."""
    kind = "pdf" if sample.report.sentence_count > 10 * _PAGE_SENTENCES else "page"
    url = f"https://site{number % _SITES}.example/{number}"
    report = replace(sample.report, id=new_id(), title=f"Document {number}", url=url, kind=kind)
    store.save(report, sample.embeddings, pdf=b"%PDF-" + url.encode() if kind == "pdf" else None)


def _searches(search: Callable[[Lookup], object], lookups: tuple[Lookup, ...]) -> Iterator[float]:
    for lookup in lookups:
        yield statistics.median(_milliseconds(search, replace(lookup, limit=50)) for _ in range(5))


def measure(documents: int = 10_000) -> dict[str, float]:
    """Times in milliseconds. Each search is the median of five runs, and `slowest` is the worst of those medians."""
    model = Model()
    pages, reports = _samples(Encoder(model))
    with (
        tempfile.TemporaryDirectory() as full_home,
        tempfile.TemporaryDirectory() as empty_home,
        closing(Store(Path(full_home))) as store,
        closing(Store(Path(empty_home))) as empty,
    ):
        for number in range(documents):
            samples = pages if number % _REPORT_EVERY else reports
            _save(store, samples[number % len(samples)], number)
        # In turns, so that whatever else the machine does slows both alike.
        saves = [
            [_milliseconds(_save, each, page, documents + number) for each in (empty, store)]
            for number, page in enumerate(pages)
        ]
        words = list(_searches(store.search, _WORD_SEARCHES))
        meaning = list(
            _searches(
                lambda it: store.search_meaning(it, model.embed([it.q])[0], model=model.version), _MEANING_SEARCHES
            )
        )
        with (Path(empty_home) / "export.zip").open("wb") as target:
            return {
                "documents": documents,
                "megabytes": round(store.usage().bytes / 1e6),
                "word_search_ms": statistics.median_high(words),
                "word_search_slowest_ms": max(words),
                "meaning_search_ms": statistics.median_high(meaning),
                "meaning_search_slowest_ms": max(meaning),
                "save_empty_ms": statistics.median_high(first for first, _ in saves),
                "save_full_ms": statistics.median_high(second for _, second in saves),
                "compare_ms": _milliseconds(compare, reports[0].report, reports[1].report, model.embed),
                "export_ms": _milliseconds(export_history, store, target),
                "delete_ms": _milliseconds(store.delete, Scope(site="site7.example")),
            }


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=2))
