"""What the tests of history share: pages to check, and ways to look into the data folder."""

import sqlite3
from contextlib import closing

from msgspec.structs import replace

from greenlens.files import Upload, analyse_file

GENERIC = "Our jackets are eco-friendly and kind to the planet."
RECYCLED = "Our bottles are made with 80% recycled plastic."
NEUTRAL = "Every flight with us is carbon neutral."
WIND = "All our offices run on 100% wind power."
CUT = "We will cut our carbon emissions by 50% by 2035."
PLAIN = [
    "Orders ship within two working days.",
    "Returns are free for thirty days.",
    "Call us if the size does not fit.",
    "Gift cards never expire.",
    "The shop opens at nine on weekdays.",
]
PNG = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def blocks(lines, first=0):
    """A line that starts with "# " is a heading."""
    return [
        {"id": n, "position": n, "tag": "h2" if line[:2] == "# " else "p", "runs": [{"text": line.removeprefix("# ")}]}
        for n, line in enumerate(lines, first)
    ]


def visit(client, lines, url="https://shop.example/green", title="Shop", **more):
    start = {"url": url, "title": title, "language": "en", "blocks": blocks(lines), "complete": True, **more}
    answer = client.post("/v1/visits", json=start)
    assert answer.status_code < 300, answer.json
    return answer.json


def scroll(client, seen, lines, first=100):
    return client.post(f"/v1/visits/{seen['id']}", json={"blocks": blocks(lines, first), "complete": True}).json


def look_up(client, **query):
    answer = client.get("/v1/history", query_string=query)
    assert answer.status_code == 200, answer.json
    return answer.json["entries"]


def titles(client, **query):
    return sorted(entry["title"] for entry in look_up(client, **query))


def save(services, content, *, model=None, **fields):
    """Save a PDF's bytes, or lines as a page, with fields of the report (such as `read_at`) set at will."""
    pdf = content if isinstance(content, bytes) else None
    result = analyse_file(Upload(pdf or "\n\n".join(content).encode(), "saved"), services.encoder)
    fields = {"kind": "pdf" if pdf else "page", "url": "https://shop.example/green", **fields}
    report = replace(result.report, model=model or result.report.model, **fields)
    return services.store.save(report, result.embeddings, pdf=pdf)


def files_holding(home, *needles):
    """The files of the data folder in whose bytes any of these stands, in either case."""
    wanted = [(each if isinstance(each, bytes) else each.encode()).lower() for each in needles]
    files = (path for path in home.rglob("*") if path.is_file() and "extension" not in path.relative_to(home).parts)
    return sorted(path.name for path in files if any(each in path.read_bytes().lower() for each in wanted))


def rows(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()
