"""The share of known sentences that come whole out of their PDFs, through the product's reader and segmenter."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import click

from greenlens.normalise import normalise
from greenlens.read.pdf import open_pdf
from greenlens.segment import segment


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def outcome(wanted: str, sentences: list[str]) -> str:
    if normalise(wanted) in sentences:
        return "whole"
    core, found = letters(wanted), [letters(sentence) for sentence in sentences]
    if core in found:
        return "whole, but for spaces or punctuation"
    if any(core in sentence for sentence in found):
        return "glued to other text"
    return "split" if core in "".join(found) else "interrupted or missing"


@click.command()
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path), help="Holds labelled/ and docs/.")
def main(data: Path) -> None:
    """Look for each row of labelled/report-sentences/test.jsonl in its file under docs/pdf."""
    wanted = defaultdict(list)
    with (data / "labelled/report-sentences/test.jsonl").open(encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            wanted[row["doc"]].append(row["text"])
    total: Counter[str] = Counter()
    for name, texts in sorted(wanted.items()):
        source = open_pdf((data / "docs/pdf" / name).read_bytes())
        sentences = [found.text for part in source.parts for block in part.blocks for found in segment(block)]
        outcomes = Counter(outcome(text, sentences) for text in texts)
        click.echo(f"{name:36}{outcomes['whole']:4} of {len(texts)}")
        total += outcomes
    for kind, count in total.most_common():
        click.echo(f"{kind:36}{count:4} of {total.total()}  {count / total.total():.1%}")


if __name__ == "__main__":
    main()
