"""`doctor`: checks each part of an installation and says how to mend it."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click

from greenlens import __version__, pairing
from greenlens.cli import options
from greenlens.cli.output import counted, plain
from greenlens.errors import GreenlensError
from greenlens.paths import data_home

Outcome = tuple[bool, str]
"""Whether all is in place, and what was found. A check raises where something is broken."""


@click.command()
@options.model_dir
def doctor(model_dir: Path) -> None:
    """Check the model, history, port, pairing and Tesseract."""
    home = data_home()
    checks: dict[str, Callable[[], Outcome]] = {
        "Model": lambda: _model(model_dir),
        "History": lambda: _history(home),
        "Port": lambda: _port(home),
        "Pairing": lambda: _pairing(home),
        "Tesseract": _tesseract,
    }
    click.echo(f"greenlens {__version__}, with its data in {home}\n")
    broken = False
    for name, check in checks.items():
        try:
            fine, found = check()
            sign = click.style("ok   ", fg="green") if fine else click.style("note ", fg="yellow")
        except GreenlensError as error:
            broken, found, sign = True, error.message, click.style("FAULT", fg="red")
        click.echo(f"{sign} {name:<10}{plain(found)}")
    raise SystemExit(int(broken))


def _model(folder: Path) -> Outcome:
    from greenlens.infer.model import Model

    model = Model(folder)
    claim, other = model.read(["Our packaging is made from 100% recycled paper.", "The shop opens at nine."])
    if not claim.labels.claim or other.labels.claim:
        raise GreenlensError(
            "bad-model", f"The model in {folder} loads, but gives wrong answers. Install greenlens again."
        )
    return True, f"Version {model.version} loads and finds a claim."


def _history(home: Path) -> Outcome:
    from greenlens.store import Store

    with closing(Store(home)) as store:
        usage = store.check()
    return not usage.paused, f"Intact, with {counted(usage.documents, 'document')}.{' It is paused.' * usage.paused}"


def _port(home: Path) -> Outcome:
    from http.client import HTTPConnection, HTTPException

    from greenlens.server.listen import claim

    port = pairing.paired_port(home)
    try:
        with claim(home, port):
            return False, f"{port} is free: the daemon is not running. Start it with `greenlens serve`."
    except GreenlensError as error:
        if error.code != "running":
            raise
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/v1/health")
            version = json.load(connection.getresponse())["version"]
    except (OSError, HTTPException, ValueError) as error:
        raise GreenlensError("port", f"The daemon does not answer on {port}. Stop it and start it again.") from error
    if version != __version__:
        raise GreenlensError("port", f"The daemon on {port} is version {version}. Stop it and start it again.")
    return True, f"The daemon answers on {port}."


def _pairing(home: Path) -> Outcome:
    folder = pairing.paired_folder(home)
    if pairing.is_current(home):
        return True, f"The paired extension is in {folder}."
    return False, "The paired extension is missing or out of date. Starting `greenlens serve` writes it."


def _tesseract() -> Outcome:
    from greenlens.read.pdf import tesseract_path

    if path := tesseract_path():
        return True, f"{path} reads scanned pages."
    return False, "Not installed, so scanned pages are reported as not read. Install Tesseract to have them read."
