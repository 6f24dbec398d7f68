"""Runs the parts of the benchmark and prints their figures."""

import os
import platform
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import click

from timing import browser, history, interfaces, load, ratios, report_view
from timing.inputs import Inputs


def _ratios(inputs: Inputs, *, with_stock: bool) -> Mapping[str, object]:
    # Other scripts would flatter us: DistilRoBERTa cuts them into many more tokens.
    long = [path for path, pages in inputs.reports.items() if pages >= 100 and not path.name.startswith("zh")]
    return ratios.measure({"pages": inputs.pages, "reports": long}, with_stock=with_stock)


PARTS: dict[str, Callable[[Inputs], Mapping[str, object]]] = {
    "peers": lambda inputs: _ratios(inputs, with_stock=True),
    "tuned": lambda inputs: _ratios(inputs, with_stock=False),
    "documents": interfaces.documents,
    "commands": interfaces.commands,
    "exports": interfaces.exports,
    "load": load.measure,
    "history": lambda _: history.measure(),
    "page": lambda inputs: browser.measure(inputs.product_page),
    "huge-page": lambda inputs: browser.measure(inputs.huge_page()),
    "report-view": lambda inputs: report_view.measure(inputs.report(150)),
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    """Time greenlens on DATA, a folder with docs/html, docs/pdf and pool. With no part named, all of them run."""
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(data.resolve(), Path(scratch))
        for part in parts or [name for name in PARTS if name != "tuned"]:
            print(f"\n{part}", flush=True)
            for name, value in PARTS[part](inputs).items():
                print(f"  {name:<64}{f'{value:,.3f}' if isinstance(value, float) else value:>12}", flush=True)


main(prog_name="scripts/benchmark")
