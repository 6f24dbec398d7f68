"""Whether a check makes a new version, and how versions differ."""

import sqlite3
from collections.abc import Sequence

from msgspec import Struct, json
from msgspec.structs import replace

from greenlens.folding import fold
from greenlens.judge.changes import absent_claims, pair_rewordings, surely_cut
from greenlens.records.history import Changes, Check, Quote, Rewording, Seen, Trace
from greenlens.records.report import Report, fingerprint
from greenlens.store import documents, reviews
from greenlens.store.addresses import address_of
from greenlens.store.documents import Version

_LOOK_BACK = 10  # versions. A claim that none of them saw is no longer looked for


class _Standing(Struct):
    """The claims that a page is known to make: those of earlier versions that no later one dropped."""

    claims: dict[bytes, Quote]
    traces: dict[str, Trace]  # by document id, oldest first


def _quotes(db: sqlite3.Connection, number: int) -> dict[bytes, Quote]:
    rows = db.execute(
        """SELECT id, position, text, page, verdict FROM sentences JOIN documents ON number = document
        WHERE document = ? AND verdict NOT NULL ORDER BY position""",
        (number,),
    )
    quotes: dict[bytes, Quote] = {}
    for row in rows:
        quotes.setdefault(fingerprint(row[2]), Quote(*row))
    return quotes


def _standing(db: sqlite3.Connection, versions: Sequence[int]) -> _Standing:
    standing = _Standing({}, {})
    for number in versions[-_LOOK_BACK:]:
        trace, quotes = documents.read_trace(db, number), _quotes(db, number)
        fresh = [quote for name, quote in quotes.items() if name not in standing.claims]
        missed = [quote for name, quote in standing.claims.items() if name in trace.missed]
        over = trace.gone | {fingerprint(pair.before.text) for pair in pair_rewordings(missed, fresh)}
        standing.claims = {name: quote for name, quote in standing.claims.items() if name not in over} | quotes
        standing.traces[documents.read_entry(db, number).id] = trace
    return standing


def record(db: sqlite3.Connection, report: Report, kept: Version, *, live: bool) -> int:
    """File a check under the version before it, or under its own. `report` is whole, `kept` what may be stored."""
    versions = documents.versions_at(db, address_of(report))
    current = documents.locate(db, report.id)
    own = current if current and documents.read_entry(db, current).id == report.id else None
    if own and len(checks := documents.read_checks(db, own)) > 1 and _loses_claims(db, own, report):
        # Other checks count on what this version holds, so it becomes theirs.
        documents.hand_over(db, own, next(check for check in checks if check.id != report.id))
        own = None
    earlier = versions[: versions.index(own)] if own in versions and own else versions
    standing = _standing(db, earlier)
    trace = _trace(db, report, standing, current, own, live=live)

    alone = own is None or len(documents.read_checks(db, own)) == 1
    if earlier and alone and (same := _same_version(db, report, trace, standing, earlier, current)):
        number = same
        before = documents.read_trace(db, number)
        if unknown := {*trace.outline, *trace.others} - {*before.outline, *before.others}:
            documents.write_trace(db, number, replace(before, others=before.others | unknown))
    else:
        number = documents.write(db, replace(kept, trace=trace), over=own)

    saw = {fingerprint(claim.text) for claim in report.claims} | (standing.claims.keys() - trace.gone - trace.missed)
    check = Check(report.id, report.read_at, report.url, report.content_hash)
    documents.write_check(db, number, check, saw | documents.claims_seen(db, report.id))
    if own and own != number:
        documents.remove(db, own)
    elif current and current != number:
        documents.note_last_read(db, current)
    reviews.quote_saved(db, report)
    reviews.recount_saved(db, number, report)
    return number


def _loses_claims(db: sqlite3.Connection, number: int, report: Report) -> bool:
    return not _quotes(db, number).keys() <= {fingerprint(claim.text) for claim in report.claims}


def _content_hash(db: sqlite3.Connection, document: str) -> str:
    return str(db.execute("SELECT content_hash FROM documents WHERE id = ?", (document,)).fetchone()[0])


def _trace(
    db: sqlite3.Connection, report: Report, standing: _Standing, current: int | None, own: int | None, *, live: bool
) -> Trace:
    outline = tuple(fingerprint(sentence.text) for sentence in report.sentences)
    here = frozenset(outline)
    so_far = documents.read_trace(db, current) if current else Trace(outline)
    absent = absent_claims(standing.claims.values(), report, here | documents.claims_seen(db, report.id))
    cut = {
        # The same bytes have lost nothing, whatever a newer reader makes of them.
        document: set()
        if _content_hash(db, document) == report.content_hash
        else surely_cut(standing.traces[document], report, live=live)
        for document in {standing.claims[name].document for name in absent}
    }
    gone = frozenset(name for name in absent if name in cut[standing.claims[name].document])
    return Trace(
        outline,
        late=here & (so_far.late | (here - set(so_far.outline))),
        others=so_far.others.union(so_far.outline) - here if own else frozenset(),
        gone=gone,
        missed=frozenset(absent - gone),
        frames=tuple(gap.message for gap in report.unread if gap.reason == "frame"),
        live=live,
    )


def _same_version(
    db: sqlite3.Connection,
    report: Report,
    trace: Trace,
    standing: _Standing,
    earlier: Sequence[int],
    current: int | None,
) -> int | None:
    latest = earlier[-1]
    content_hash, *scored_by = db.execute(
        "SELECT content_hash, model, rules, region FROM documents WHERE number = ?", (latest,)
    ).fetchone()
    if report.kind == "pdf":
        same = content_hash == report.content_hash and scored_by == [report.model, report.rules, report.region]
        return latest if same else None

    claims = {fingerprint(claim.text): claim for claim in reversed(report.claims)}
    # A tab left open on an old version says nothing about the page as it has been read since.
    if current in earlier[:-1] and current and claims.keys() <= _quotes(db, current).keys():
        return current
    if trace.gone or not claims.keys() <= _quotes(db, latest).keys():
        return None
    rejudged = any(claim.verdict != standing.claims[name].verdict for name, claim in claims.items())
    comparable = scored_by == [report.model, report.rules, report.region]
    return None if rejudged and comparable and _read_as_much(documents.read_trace(db, latest), trace) else latest


def _read_as_much(before: Trace, after: Trace) -> bool:
    """A shorter look at a live page can miss a claim's support, which is no change to the page."""
    return not (before.live or after.live) or (not after.missed and len(after.outline) >= len(before.outline))


def changes(db: sqlite3.Connection, check_id: str) -> Changes:
    number = documents.locate(db, check_id)
    if number is None:
        return Changes()
    entry = documents.read_entry(db, number)
    versions = documents.versions_of(db, number)
    earlier = versions[: versions.index(number)]
    standing = _standing(db, earlier if entry.id == check_id else [*earlier, number])
    if entry.id != check_id:
        checks = documents.read_checks(db, number)
        before = checks[max(0, [check.id for check in checks].index(check_id) - 1)]
        unseen = documents.claims_seen(db, before.id) - documents.claims_seen(db, check_id)
        return Changes(before.read_at, unseen=tuple(q for name, q in standing.claims.items() if name in unseen))
    if not earlier:
        return Changes()

    previous = documents.read_entry(db, earlier[-1])
    other_model = (previous.model, previous.rules) != (entry.model, entry.rules)
    if _content_hash(db, previous.id) == _content_hash(db, entry.id):
        return Changes(previous.last_read_at, previous.id, other_model=other_model)
    found = _differences(standing, _quotes(db, number), documents.read_trace(db, number), other_model=other_model)
    return replace(found, since=previous.last_read_at, previous=previous.id)


def _differences(standing: _Standing, quotes: dict[bytes, Quote], trace: Trace, *, other_model: bool) -> Changes:
    last = list(standing.traces.values())[-1]
    # Text that was there before is not new because another model calls it a claim, or a comma moved.
    old_text = {*last.outline, *standing.claims}
    old_words = {fold(quote.text) for quote in standing.claims.values()}
    added = [quote for name, quote in quotes.items() if name not in old_text and fold(quote.text) not in old_words]
    absent = {quote: name for name, quote in standing.claims.items() if name in trace.gone or name in trace.missed}
    # A claim that only grew is still in the text, so it is not absent, yet the longer one is its rewording.
    grown = [quote for name, quote in standing.claims.items() if name in last.outline and name not in trace.outline]
    reworded = pair_rewordings(list(dict.fromkeys([*absent, *grown])), added)
    paired = {quote for pair in reworded for quote in (pair.before, pair.after)}
    rejudged = [
        Rewording(standing.claims[name], quote)
        for name, quote in quotes.items()
        if name in standing.claims and standing.claims[name].verdict != quote.verdict
    ]
    return Changes(
        added=tuple(quote for quote in added if quote not in paired),
        dropped=tuple(quote for quote, name in absent.items() if name in trace.gone and quote not in paired),
        reworded=tuple(reworded),
        rejudged=tuple(rejudged) if not other_model and _read_as_much(last, trace) else (),
        unseen=tuple(quote for quote, name in absent.items() if name in trace.missed and quote not in paired),
        other_model=other_model,
    )


def proven_gone(db: sqlite3.Connection, before: int, after: int) -> frozenset[bytes] | None:
    """The claims known to be dropped between two versions of a page, or None if the two are not that."""
    versions = documents.versions_of(db, after)
    if before not in versions or documents.read_entry(db, after).kind == "pdf":
        return None
    between = versions[versions.index(before) + 1 : versions.index(after) + 1]
    return frozenset().union(*(documents.read_trace(db, number).gone for number in between))


def sightings(db: sqlite3.Connection, report: Report) -> dict[int, Seen]:
    """When each of the report's claims was first and last seen on its page, by index."""
    rows = db.execute(
        """SELECT c.read_at, c.claims FROM checks c JOIN documents ON number = document
        WHERE address = ? ORDER BY c.read_at""",
        (address_of(report),),
    )
    seen: dict[bytes, Seen] = {}
    for read_at, claims in rows:
        for name in json.decode(claims, type=list[bytes]):
            seen[name] = Seen(seen[name].first if name in seen else read_at, read_at)
    return {claim.index: seen[name] for claim in report.claims if (name := fingerprint(claim.text)) in seen}
