"""Embeds the SDG keyword lists with the shipped model. The lists themselves are not ours to pass on."""

import csv
import json
from pathlib import Path

import click
import numpy as np

from greenlens.infer.model import Model
from greenlens.judge.names import GOALS
from greenlens.judge.sdg_index import KEYWORDS, KEYWORDS_ONLY_GOAL

CREDITS = [
    {
        "goals": "1 to 16",
        "by": "University of Toronto",
        "licence": "none stated",
        "copy": "edalatma/sdg_text_analytics@3cfb2020, models/resources/uoft_sdg_keywords.xlsx",
    },
    {
        "goals": "17",
        "by": "Monash University and SDSN Australia/Pacific",
        "licence": "MIT (the repository's)",
        "copy": "CMUSustainability/SDGmapR@18d37fa2, datasets/sdsn_keywords.csv",
    },
]

# The lists were made for search engines, and a stem such as "recycl*" means little to an encoder.
_WHOLE_WORDS = """
accessibility affordable agriculture agroecology biodiversity bribery cities conservation consumption corruption
decarbonisation decarbonization democracy disability ecology equality equity feminism globalisation globalization
hygiene institutions investment judicial minorities offshoring outsourcing overfishing pollution recycling renewable
resilience sanitation terrorism
"""


def completed(keyword: str) -> str:
    stem = keyword.removesuffix("*")
    if stem == keyword:
        return keyword
    return next((word for word in _WHOLE_WORDS.split() if word.startswith(stem)), stem)


def _keywords(path: Path) -> list[tuple[int, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(int(row["goal"]), completed(row["keyword"])) for row in csv.DictReader(file)]


_LIST = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("toronto", type=_LIST)
@click.argument("sdsn", type=_LIST)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default=KEYWORDS, help="The .npz file to write."
)
def main(toronto: Path, sdsn: Path, out: Path) -> None:
    """Embed two CSV files with the columns goal and keyword: TORONTO for goals 1 to 16, SDSN for goal 17."""
    rows = [row for row in _keywords(toronto) if row[0] != KEYWORDS_ONLY_GOAL]
    rows += [row for row in _keywords(sdsn) if row[0] == KEYWORDS_ONLY_GOAL]
    goals = [goal for goal, _ in rows]
    if missing := sorted(GOALS.keys() - goals):
        raise click.ClickException(f"The lists have no keywords for goals {missing}.")
    model = Model()
    vectors = model.embed([keyword for _, keyword in rows]).astype(np.float16)
    np.savez_compressed(out, goals=np.array(goals, np.uint8), vectors=vectors)
    about = {"model": model.version, "keywords": len(rows), "credits": CREDITS}
    out.with_suffix(".json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    click.echo(f"Embedded {len(rows)} keywords with model {model.version} in {out}")


if __name__ == "__main__":
    main()
