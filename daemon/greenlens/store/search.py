"""Look-up by words and filters."""

import sqlite3
from collections.abc import Sequence

from msgspec.structs import replace

from greenlens.folding import find_terms, fold, search_terms
from greenlens.records.history import Found, Hit, Lookup
from greenlens.store import documents
from greenlens.store.addresses import named_site, on_site
from greenlens.store.times import period

HITS = 3  # sentences shown for a document
_RANKING_TERMS = 50  # a long selection must match whole, but this many of its words pick out its sentence


class Filters:
    """A look-up's filters as SQL, on `documents d` and on `sentences s`."""

    def __init__(self, lookup: Lookup) -> None:
        self.values: dict[str, object] = {}
        on_document = ["1"]
        if lookup.site:
            on_document.append(on_site("d.site"))
            self.values["site"] = named_site(lookup.site)
        if lookup.since or lookup.until:
            on_document.append(
                "EXISTS (SELECT 1 FROM checks c WHERE document = d.number AND c.read_at BETWEEN :since AND :until)"
            )
            self.values.update(period(lookup.since or None, lookup.until or None))
        self.document = " AND ".join(on_document)

        asked = {"verdict": lookup.verdict, "finding": lookup.finding, "shade": lookup.shade, "sdg": lookup.sdg}
        tags = {name: documents.tag(name, value) for name, value in asked.items() if value}
        self.values.update(tags)
        self.sentence = " AND ".join(["s.tags != ''", *(f"instr(s.tags, :{name})" for name in tags)]) if tags else ""


def by_words(db: sqlite3.Connection, lookup: Lookup) -> Found:
    terms = search_terms(lookup.q)
    filters = Filters(lookup)
    if lookup.q.strip() and not terms:
        return Found((), 0)
    ranking = sorted(terms, key=len, reverse=True)[:_RANKING_TERMS]
    filters.values.update({f"term{place}": term for place, term in enumerate(ranking)})
    numbers = _matching(db, lookup.q, terms, filters)
    entries = (
        replace(documents.read_entry(db, number), hits=_hits(db, number, terms, filters))
        for number in numbers[lookup.offset :][: lookup.limit]
    )
    return Found(tuple(entries), len(numbers))


def _term_names(terms: Sequence[str]) -> list[str]:
    return [f":term{place}" for place in range(min(len(terms), _RANKING_TERMS))]


def _matching(db: sqlite3.Connection, query: str, terms: Sequence[str], filters: Filters) -> list[int]:
    """Documents that hold every term: first those that hold them side by side, and the newest first."""
    conditions, order, values = [filters.document], "", dict(filters.values)
    if terms:
        # Folding leaves no quotation mark in a term, so nothing in it can be read as an operator.
        conditions.append("number IN (SELECT rowid FROM words(:terms))")
        values["terms"] = " ".join(f'"{term}"' for term in terms)
    if len(terms) > 1:
        order = "number IN (SELECT rowid FROM words(:phrase)) DESC,"
        values["phrase"] = f'"{fold(query).strip()}"'
    if filters.sentence:
        # "Flagged" with "recycled" asks for a flagged sentence about recycling, not for one of each.
        holds = [f"(instr(d.folded_title, {name}) OR instr(s.folded, {name}))" for name in _term_names(terms)]
        inner = " AND ".join([filters.sentence, *holds])
        conditions.append(f"EXISTS (SELECT 1 FROM sentences s WHERE document = d.number AND {inner})")
    where = " AND ".join(conditions)
    rows = db.execute(
        f"SELECT number FROM documents d WHERE {where} ORDER BY {order} last_read_at DESC, number DESC",
        values,
    )
    return [number for (number,) in rows]


def _hits(db: sqlite3.Connection, number: int, terms: Sequence[str], filters: Filters) -> tuple[Hit, ...]:
    """The sentences with most of the terms, claims first."""
    if not terms and not filters.sentence:
        return ()
    held = " + ".join(f"(instr(folded, {name}) > 0)" for name in _term_names(terms)) or "0"
    rows = db.execute(
        f"""SELECT {held} AS held, position, text, page, verdict FROM sentences s
        WHERE document = :number AND {filters.sentence or "held"}
        ORDER BY held DESC, verdict IS NULL, position LIMIT {HITS * 3}""",
        {**filters.values, "number": number},
    ).fetchall()
    best: dict[str, Hit] = {}
    for count, position, text, page, verdict in rows:
        if len(best) < HITS and text not in best and 2 * count >= rows[0][0]:
            best[text] = Hit(position, text, page, verdict, find_terms(text, terms))
    return tuple(best.values())
