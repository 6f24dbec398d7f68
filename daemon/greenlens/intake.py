"""A file in history: recalling and keeping its result, for the server's jobs and the command line alike."""

from contextlib import suppress

from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.files import Upload
from greenlens.judge import RULES_VERSION
from greenlens.pipeline import Analysed, content_hash, now
from greenlens.records.report import Report
from greenlens.store import Store


def recall(upload: Upload, store: Store, *, model: str, id: str) -> Report | None:
    """If history holds this PDF, scored as it would be now, record a new check of it under `id`."""
    with suppress(GreenlensError):  # a history that cannot be used must not stop the reading
        if known := store.known_pdf(content_hash(upload.data), model=model, rules=RULES_VERSION, region=upload.region):
            report = replace(known, id=id, read_at=now(), url=upload.url)
            return report if store.see_again(report) else None
    return None


def keep(store: Store, analysed: Analysed, data: bytes, *, insist: bool = False) -> str | None:
    pdf = data if analysed.report.kind == "pdf" else None
    return store.save(analysed.report, analysed.embeddings, pdf=pdf, insist=insist)
