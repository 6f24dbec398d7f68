"""Options that several commands share."""

from pathlib import Path

import click

from greenlens.paths import MODEL_DIR

model_dir = click.option(
    "--model-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=MODEL_DIR,
    envvar="GREENLENS_MODEL_DIR",
    help="Use the model in this folder in place of the shipped one.",
)
