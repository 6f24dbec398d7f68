"""Checking a file and keeping the result, for the server's jobs and the command line alike."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.infer.encoder import Encoder
from greenlens.judge import RULES_VERSION
from greenlens.pipeline import Analysed, Analysis, content_hash, file_origin, now
from greenlens.read import read
from greenlens.records.blocks import Source
from greenlens.records.claims import Region
from greenlens.records.report import Report
from greenlens.store import Store


class Upload(Struct, frozen=True):
    data: bytes
    name: str = ""
    url: str | None = None
    region: Region = "EU"
    password: str | None = None


def recall(upload: Upload, store: Store, *, model: str, id: str) -> Report | None:
    """If history holds this PDF, scored as it would be now, record a new check of it under `id`."""
    with suppress(GreenlensError):  # a history that cannot be used must not stop the reading
        if known := store.known_pdf(content_hash(upload.data), model=model, rules=RULES_VERSION, region=upload.region):
            report = replace(known, id=id, read_at=now(), url=upload.url)
            return report if store.see_again(report) else None
    return None


def begin(
    upload: Upload, encoder: Encoder, *, id: str | None = None, checkpoint: Callable[[], None] = lambda: None
) -> tuple[Source, Analysis]:
    """Open the file. What a password protects stays out of the cache."""
    source = read(upload.data, name=upload.name, url=upload.url, password=upload.password)
    origin = file_origin(source, upload.data, name=upload.name, url=upload.url, region=upload.region)
    encoder = Encoder(encoder.model) if source.needed_password else encoder
    return source, Analysis(replace(origin, id=id or origin.id), encoder, checkpoint=checkpoint)


def keep(store: Store, analysed: Analysed, data: bytes, *, insist: bool = False) -> str | None:
    pdf = data if analysed.report.kind == "pdf" else None
    return store.save(analysed.report, analysed.embeddings, pdf=pdf, insist=insist)
