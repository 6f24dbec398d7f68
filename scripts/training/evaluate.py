"""`scripts/evaluate`: a model folder's scores, through the product's own code. It needs no torch."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from greenlens.errors import GreenlensError
from greenlens.infer.model import Model
from training import checks
from training.files import SHIPPED, Record, TrainingError, read_records
from training.measures import score
from training.scored_sets import SCORED

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
CLAIM_SETS = ("claim", "claim-tweets", "web-claims")


def labelled_sets(model: Model, sets: dict[str, list[Record]]) -> Iterator[checks.Result]:
    for scored in SCORED:
        rows = sets.get(scored.folder, [])
        readings = model.read([row["text"] for row in rows]) if rows else []
        judged = [
            scored.judge(row, reading.labels, dict(zip(model.columns, reading.p, strict=True)))
            for row, reading in zip(rows, readings, strict=True)
        ]
        if pairs := [pair for pair in judged if pair]:
            yield scored.folder, scored.title, score(pairs, scored.measure)


def steadiness(model: Model, sets: dict[str, list[Record]]) -> Iterator[checks.Result]:
    present = {name: sets[name] for name in CLAIM_SETS if sets.get(name)}
    yield from (checks.calibration(model, name, rows) for name, rows in present.items())
    if together := list(chain(*present.values())):
        yield checks.calibration(model, "claim sets together", together)
        yield from checks.invariance(model, together)


def documents(docs: Path, sets: dict[str, list[Record]], model_dir: Path) -> Iterator[checks.Result]:
    if (docs / "html").is_dir():
        yield from checks.whole_pages(sets.get("web-claims", []), docs / "html", model_dir)
    yield from checks.silence("unrelated pages", sorted(docs.glob("html/neg-*")), model_dir)
    yield from checks.silence("routine reports", sorted(docs.glob("pdf/neg-*")), model_dir)


@click.command(context_settings={"show_default": True})
@click.option("--data", type=FOLDER, required=True, help="Holds labelled/SET/SPLIT.jsonl, and optionally docs/.")
@click.option("--split", default="test", help="Choose between models on dev, and report on test.")
@click.option("--model-dir", type=FOLDER, default=SHIPPED)
def main(data: Path, split: str, model_dir: Path) -> None:
    """Print a model's scores in percent, with 95% bootstrap confidence intervals, as a Markdown table."""
    try:
        model = Model(model_dir)
        paths = {scored.folder: data / "labelled" / scored.folder / f"{split}.jsonl" for scored in SCORED}
        sets = {name: read_records(path) for name, path in paths.items() if path.exists()}
        if not sets:
            raise TrainingError(f"{data} has no labelled/SET/{split}.jsonl for any of: {', '.join(paths)}")
        click.echo(f"Model {model.version}, {split} split\n\n| Set | Measure | Rows | Score |\n|---|---|---|---|")
        pages = documents(data / "docs", sets, model_dir) if split == "test" else ()
        for name, title, result in chain(labelled_sets(model, sets), steadiness(model, sets), pages):
            click.echo(f"| {name} | {title} | {result.rows} | {result} |")
    except (TrainingError, GreenlensError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main(prog_name="scripts/evaluate")
