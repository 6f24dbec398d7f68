"""Checking a file and keeping the result, for the server's jobs and the command line alike."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.infer.encoder import Encoder
from greenlens.judge import RULES_VERSION
from greenlens.pipeline import Analysed, Analysis, content_hash, file_origin, new_id, now
from greenlens.read import read
from greenlens.records.blocks import Source
from greenlens.records.claims import Region
from greenlens.store import Store


class Upload(Struct, frozen=True):
    data: bytes
    name: str = ""
    url: str | None = None
    region: Region = "EU"
    password: str | None = None


def recall(upload: Upload, store: Store, encoder: Encoder) -> Analysed | None:
    """A new check of a PDF that history holds, scored as it would be now."""
    with suppress(GreenlensError):  # a history that cannot be read must not stop the reading
        digest = content_hash(upload.data)
        if known := store.known_pdf(digest, model=encoder.model.version, rules=RULES_VERSION, region=upload.region):
            report = replace(known, id=new_id(), read_at=now(), url=upload.url)
            return Analysed(report, encoder.embed([sentence.text for sentence in report.sentences]))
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
