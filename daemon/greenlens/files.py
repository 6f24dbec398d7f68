"""Takes a file through the pipeline, from its bytes to its report."""

from collections.abc import Callable
from contextlib import closing
from pathlib import PurePath

from msgspec import Struct

from greenlens.infer.encoder import Encoder
from greenlens.pipeline import Analysed, Analysis, Origin, content_hash, new_id
from greenlens.read import read
from greenlens.records.blocks import Source, Unread
from greenlens.records.claims import Region


class Upload(Struct, frozen=True):
    data: bytes
    name: str = ""
    url: str | None = None
    region: Region = "EU"
    password: str | None = None


def begin(
    upload: Upload, encoder: Encoder, *, id: str | None = None, checkpoint: Callable[[], None] = lambda: None
) -> tuple[Source, Analysis]:
    """Open the file. What a password protects stays out of the cache."""
    source = read(upload.data, name=upload.name, url=upload.url, password=upload.password)
    origin = Origin(
        kind=source.kind,
        title=source.title or PurePath(upload.name).name or "Untitled",
        url=upload.url,
        region=upload.region,
        language=source.language,
        page_count=source.page_count,
        content_hash=content_hash(upload.data),
        id=id or new_id(),
    )
    encoder = Encoder(encoder.model) if source.needed_password else encoder
    return source, Analysis(origin, encoder, checkpoint=checkpoint)


def analyse_source(source: Source, analysis: Analysis, *, progress: Callable[[int], None] = lambda _: None) -> Analysed:
    """Read an opened document to its end. `progress` is told how many pages are done."""
    unread: list[Unread] = []
    with closing(source.parts) as parts:
        for part in parts:
            analysis.add(part.blocks)
            unread += part.unread
            progress(part.pages_done)
    return analysis.report(unread=unread)


def analyse_file(upload: Upload, encoder: Encoder) -> Analysed:
    return analyse_source(*begin(upload, encoder))
