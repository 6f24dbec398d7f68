"""What `scan` does with each file, folder and URL."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

import click
from msgspec import Struct
from msgspec.structs import replace

from greenlens import export, intake
from greenlens.cli.output import complain, plain, print_json
from greenlens.cli.summary import print_report
from greenlens.errors import GreenlensError
from greenlens.files import Upload, analyse_source, begin
from greenlens.infer.cache import Cache
from greenlens.infer.encoder import Encoder
from greenlens.infer.model import Model
from greenlens.normalise import well_formed
from greenlens.paths import data_home
from greenlens.pipeline import Analysed, new_id
from greenlens.read import load
from greenlens.records.claims import Region
from greenlens.records.report import Report
from greenlens.records.scorecard import SdgIndex
from greenlens.records.site import SiteReport
from greenlens.store import Store

NOT_READ, FAILED_CHECK = 1, 3  # exit codes; click has 2 for a wrong command
_SUFFIXES = (".pdf", ".html", ".htm", ".xhtml", ".mhtml", ".mht", ".txt", ".md")


class Settings(Struct, frozen=True):
    targets: tuple[str, ...]
    as_json: bool
    every_claim: bool
    region: Region
    no_save: bool
    password: str | None
    sdg_index: bool
    formats: tuple[str, ...]
    out: Path
    table: Path | None
    fail_over: int | None
    fail_on: tuple[str, ...]
    site: bool
    pages: int
    trade: str | None
    model_dir: Path

    @property
    def is_gate(self) -> bool:
        return self.fail_over is not None or bool(self.fail_on)


def run(settings: Settings) -> int:
    with ExitStack() as stack:
        store = None if settings.no_save else stack.enter_context(closing(Store(data_home())))
        cache = None if settings.no_save else stack.enter_context(Cache(data_home()))
        scan = _Scan(settings, Encoder(Model(settings.model_dir), cache), store)
        reports = scan.site() if settings.site else scan.files()
        if settings.table:
            with settings.table.open("ab") as table:  # fails now, not after an hour, and spares the old file until then
                content = export.batch_csv(reports)
                table.truncate(0)
                table.write(content)
        else:
            for _ in reports:
                pass
        return scan.exit_code


class _Scan:
    def __init__(self, settings: Settings, encoder: Encoder, store: Store | None) -> None:
        self.exit_code = 0
        self._settings = settings
        self._encoder = encoder
        self._store = store

    def files(self) -> Iterator[Report]:
        """Each report, once it is printed. One bad file does not stop the others."""
        for target in self._expanded():
            try:
                report, upload = self._check(target, self._fetch(target))
                self._present(target, report, upload)
                yield report
            except GreenlensError as error:
                self._fail(target, error, NOT_READ)

    def site(self) -> Iterator[Report]:
        from greenlens.cli.site import scan_site

        settings = self._settings
        reports = scan_site(
            settings.targets,
            encoder=self._encoder,
            store=self._store,
            pages=settings.pages,
            region=settings.region,
            as_json=settings.as_json,
            trade=settings.trade,
            on_result=self._site_ended,
        )
        for report in reports:
            self._export(report, Upload(b""), None)
            self._gate(report.url or report.title, report)
            yield report

    def _site_ended(self, site: SiteReport) -> None:
        if site.not_saved:
            self.exit_code = max(self.exit_code, NOT_READ)
        for page in site.missed if self._settings.is_gate else ():
            self._fail(page.url, page.message, NOT_READ)

    def _fail(self, target: str, cause: object, code: int) -> None:
        complain(target, cause)
        self.exit_code = max(self.exit_code, code)

    def _expanded(self) -> Iterator[str]:
        for target in self._settings.targets:
            if _is_url(target) or not Path(target).is_dir():
                yield target
            elif found := _documents_in(Path(target)):
                yield from map(str, found)
            else:
                self._fail(target, "This folder holds no PDF, HTML or text file.", NOT_READ)

    def _fetch(self, target: str) -> Upload:
        if _is_url(target):
            from greenlens.cli.fetch import download

            got = download(target)
            return Upload(got.data, got.name, got.url, self._settings.region, self._settings.password)
        path = Path(target)
        name, url = well_formed(path.name), path.resolve().as_uri()
        return Upload(load(path), name, url, self._settings.region, self._settings.password)

    def _check(self, target: str, upload: Upload) -> tuple[Report, Upload]:
        model = self._encoder.model.version
        if self._store and (known := intake.recall(upload, self._store, model=model, id=new_id())):
            return self._store.reviewed(known), upload
        try:
            analysed, protected = self._analyse(upload)
        except GreenlensError as error:
            if error.code not in ("password-needed", "password-wrong") or not sys.stdin.isatty():
                raise
            password = click.prompt(
                plain(f"{target}: {error} Password (none to skip)"), "", True, show_default=False, err=True
            )
            if not password:
                raise
            return self._check(target, replace(upload, password=password))
        if self._store and not protected:
            try:
                intake.keep(self._store, analysed, upload.data)
                return self._store.reviewed(analysed.report), upload
            except GreenlensError as error:
                self._fail(target, f"Not saved to history. {error}", NOT_READ)
        return analysed.report, upload

    def _analyse(self, upload: Upload) -> tuple[Analysed, bool]:
        source, analysis = begin(upload, self._encoder)
        hidden = not source.page_count or not sys.stderr.isatty()
        with click.progressbar(
            length=source.page_count or 1, label=plain(upload.name), file=sys.stderr, hidden=hidden
        ) as bar:
            analysed = analyse_source(source, analysis, progress=lambda done: bar.update(done - bar.pos))
        return analysed, source.needed_password

    def _present(self, target: str, report: Report, upload: Upload) -> None:
        index = None
        if self._settings.sdg_index:
            from greenlens.judge.sdg_index import sdg_index

            index = sdg_index(report.sentences, Encoder(self._encoder.model))
        if self._settings.as_json:
            from msgspec import Raw

            print_json(Raw(export.export(report, "json", sdg_index=index).strip()))
        else:
            print_report(report, every_claim=self._settings.every_claim)
            if index:
                from greenlens.cli.sdg import print_sdg_index

                print_sdg_index(index)
        self._gate(target, report)
        self._export(report, upload, index)

    def _export(self, report: Report, upload: Upload, index: SdgIndex | None) -> None:
        for format in self._settings.formats:
            if format == "pdf" and report.kind != "pdf":
                self._fail(report.title, "Only a PDF has an annotated copy.", NOT_READ)
                continue
            content = export.export(report, format, pdf=upload.data, password=upload.password, sdg_index=index)
            written = _write_new(self._settings.out / export.file_name(report, format), content)
            click.echo(plain(f"Wrote {written}"), err=True)

    def _gate(self, target: str, report: Report) -> None:
        """Fail copy that breaks the team's rules, and never pass copy that was not wholly checked."""
        if not self._settings.is_gate:
            return
        limit, names = self._settings.fail_over, self._settings.fail_on
        risk = report.scores.greenwashing_risk
        if limit is not None and risk is not None and risk > limit:
            self._fail(target, f"The greenwashing risk is {risk}, which is over {limit}.", FAILED_CHECK)
        own = (c for c in report.claims if not c.quoted and not (c.review and c.review.status == "not-a-claim"))
        if found := sorted({f.name for claim in own for f in claim.findings or () if f.name in names}):
            self._fail(target, f"Found {', '.join(found)}.", FAILED_CHECK)
        if report.unread:
            self._fail(target, " ".join(part.message for part in report.unread), NOT_READ)
        elif any(claim.partly_checked for claim in report.claims):
            self._fail(target, "Some claims are in a language whose rules can check them only in part.", NOT_READ)


def _is_url(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def _documents_in(folder: Path) -> list[Path]:
    """Leaves out hidden files, and the folder of parts that a browser saves beside a page."""
    found: list[Path] = []
    for here, folders, files in os.walk(folder):
        parts = {f"{Path(name).stem}_files" for name in files}
        folders[:] = [name for name in folders if not name.startswith(".") and name not in parts]
        found += [Path(here, name) for name in files if not name.startswith(".") and name.lower().endswith(_SUFFIXES)]
    return sorted(found)


def _write_new(path: Path, content: bytes) -> Path:
    """Never overwrites: two reports may have one title."""
    path.parent.mkdir(parents=True, exist_ok=True)
    free = next(each for n in count(1) if not (each := path if n == 1 else path.with_stem(f"{path.stem}-{n}")).exists())
    free.write_bytes(content)
    return free
