"""Live pages, selections and drafts: each is analysed as its blocks arrive."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct

from greenlens.errors import GreenlensError
from greenlens.infer.encoder import Encoder
from greenlens.pipeline import Analysed, Analysis, Origin
from greenlens.read.web import web_blocks
from greenlens.records.blocks import RawBlock, Unread
from greenlens.records.claims import Region
from greenlens.store import Store

MOST_VISITS = 64
MOST_CHARACTERS = 2_000_000  # over all visits but the latest
LONG_PAGE = 200_000  # characters


class Update(Struct, frozen=True):
    title: str | None = None
    blocks: tuple[RawBlock, ...] = ()
    removed: tuple[int, ...] = ()
    unread_frames: Annotated[int, Meta(ge=0)] | None = None
    complete: bool = False
    more: bool = False


class Start(Update, frozen=True):
    url: str | None = None
    language: str | None = None
    kind: Literal["page", "selection", "draft"] = "page"
    automatic: bool = False
    private: bool = False
    region: Region = "EU"
    continues: str | None = None
    follows: str | None = None
    carried: tuple[int, ...] = ()


class Visit:
    def __init__(self, start: Start, encoder: Encoder, store: Store) -> None:
        self.private = start.private
        self.saved_as: str | None = None
        self.save_error: GreenlensError | None = None
        self._store = store
        self._automatic = start.automatic
        self._kept_unasked = start.kind == "page" and not start.private
        origin = Origin(kind=start.kind, url=start.url or None, region=start.region, language=start.language)
        self.id = origin.id
        self.analysis = Analysis(origin, encoder if self._kept_unasked else Encoder(encoder.model))
        self._result = self.analysis.report(complete=False)
        self._judged = 0  # characters that the page had then
        self._is_behind = False
        self._frames = 0
        # Blocks that left the page with a claim in them. A long list drops what has scrolled by, but it was read.
        self._departed: set[int] = set()
        self._carried: set[int] = set()  # if these leave, they belonged to the route before
        self._lock = threading.RLock()
        if start.continues and self._kept_unasked:  # a page deleted from history must not come back from its open tab
            with suppress(GreenlensError):
                store.carry_refusal(start.continues, self.id)

    def carry(self, earlier: "Visit", ids: Sequence[int]) -> None:
        """Take over the blocks that a change of route left on the page."""
        with earlier._lock:
            self.analysis.adopt(earlier.analysis, ids)
        self._carried = set(ids)

    def update(self, update: Update) -> Analysed:
        with self._lock:
            analysis = self.analysis
            analysis.retitle(update.title or analysis.origin.title or analysis.origin.url or "Untitled")
            self._frames = self._frames if update.unread_frames is None else update.unread_frames
            self._departed -= {block.id for block in update.blocks}
            self._departed |= {
                id for id in set(update.removed) - self._carried if self._kept_unasked and analysis.claims_in(id)
            }
            before = analysis.characters
            analysis.remove([*(set(update.removed) - self._departed), *(block.id for block in update.blocks)])
            only_adds = analysis.characters == before and not update.removed
            analysis.add(web_blocks(update.blocks))
            self._forget_returned(update)
            # Judging a long page anew after each of its parts would take quadratic time.
            may_wait = update.more and only_adds and not update.complete and not self._result.report.complete
            self._is_behind = may_wait and LONG_PAGE < analysis.characters < 3 * self._judged
            if not self._is_behind:
                self._judge(complete=update.complete)
            if update.complete and self._kept_unasked:
                self._save_unasked()
            return self._result

    @property
    def result(self) -> Analysed:
        with self._lock:
            if self._is_behind:
                self._judge(complete=False)
            return self._result

    def _judge(self, *, complete: bool) -> None:
        self._result = self.analysis.report(unread=self._unread(), complete=complete, without=self._departed)
        self._judged, self._is_behind = self.analysis.characters, False

    def save(self) -> str | None:
        with self._lock:
            whole = self._all_that_was_read()
            self.saved_as = self._store.save(whole.report, whole.embeddings, live=True, insist=True)
            return self.saved_as

    def _forget_returned(self, update: Update) -> None:
        """A claim that is drawn again, as in a carousel, is one claim and not two."""
        if self._departed:
            arrived = {text for block in update.blocks for text in self.analysis.claims_in(block.id)}
            returned = {id for id in self._departed if self.analysis.claims_in(id) <= arrived}
            self.analysis.remove(returned)
            self._departed -= returned

    def _unread(self) -> list[Unread]:
        frames = "1 frame" if self._frames == 1 else f"{self._frames} frames"
        message = f"{frames} from another site could not be checked. Open a frame in a tab of its own to check it."
        return [Unread("frame", message)] if self._frames else []

    def _all_that_was_read(self) -> Analysed:
        return self.analysis.report(unread=self._unread()) if self._departed else self.result

    def _save_unasked(self) -> None:
        whole = self._all_that_was_read()
        if whole.report.claims or not self._automatic or self.saved_as:
            try:
                self.saved_as, self.save_error = self._store.save(whole.report, whole.embeddings, live=True), None
            except GreenlensError as error:  # the reader still gets the marks
                self.save_error = error


class Visits:
    """The latest visits. A tab whose visit was forgotten starts another."""

    def __init__(self) -> None:
        self._visits: OrderedDict[str, Visit] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, id: str) -> Visit | None:
        with self._lock:
            return self._visits.get(id)

    def touch(self, visit: Visit) -> None:
        with self._lock:
            self._visits.pop(visit.id, None)
            characters = sum(each.analysis.characters for each in self._visits.values())
            while len(self._visits) >= MOST_VISITS or characters > MOST_CHARACTERS:
                characters -= self._visits.popitem(last=False)[1].analysis.characters
                if not self._visits:
                    break
            self._visits[visit.id] = visit

    def forget(self, id: str) -> None:
        with self._lock:
            self._visits.pop(id, None)
