"""`serve` and `pair`."""

import signal
from contextlib import ExitStack, closing
from pathlib import Path

import click

from greenlens import pairing
from greenlens.cli import options
from greenlens.paths import data_home

_WELCOME = """\
greenlens is running at http://127.0.0.1:{port}. Press Ctrl+C to stop it.

Load the extension once. This copy is already paired:

  {folder}

  Chrome, Edge  Open chrome://extensions, turn on Developer mode, press "Load unpacked" and pick that folder.
  Firefox       Open about:debugging, then "This Firefox" and "Load Temporary Add-on", and pick its manifest.json.
"""


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"Default: the port last used, at first {pairing.DEFAULT_PORT}."
)
@click.option("--open", "open_browser", is_flag=True, help="Also open Chromium with the extension, on a sample page.")
@options.model_dir
def serve(port: int | None, open_browser: bool, model_dir: Path) -> None:
    """Run the daemon that the extension talks to."""
    from greenlens.cli.sample import show_sample
    from greenlens.infer.model import Model
    from greenlens.server import create_app, listen
    from greenlens.server.services import Services

    home = data_home()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        listener = stack.enter_context(listen.claim(home, pairing.paired_port(home) if port is None else port))
        port = listener.getsockname()[1]
        folder = pairing.write_paired_copy(home, port)
        app = create_app(stack.enter_context(closing(Services(home, Model(model_dir)))), pairing.token(home))
        click.echo(_WELCOME.format(port=port, folder=folder))
        if open_browser:
            stack.enter_context(show_sample(home, folder))
        listen.run(app, listener)


@click.command()
def pair() -> None:
    """Print the code that pairs any other copy of the extension."""
    home = data_home()
    click.echo(f"{pairing.paired_port(home)}:{pairing.token(home)}")
