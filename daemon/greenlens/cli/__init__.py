"""The command line. Each command imports what it needs when it runs, so that the others start at once."""

import io
import sys
from typing import Any

import click

from greenlens import __version__
from greenlens.cli import data, history
from greenlens.cli.autostart import autostart
from greenlens.cli.classify import classify
from greenlens.cli.doctor import doctor
from greenlens.cli.output import plain
from greenlens.cli.scan import scan
from greenlens.cli.serve import pair, serve
from greenlens.errors import GreenlensError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except GreenlensError as error:
            raise click.ClickException(plain(error.message)) from error
        except OSError as error:
            raise click.ClickException(plain(f"{error.filename or 'greenlens'}: {error.strerror or error}")) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="greenlens")
def main() -> None:
    """Show which green claims are specific and supported, and what the others lack. It rates wording, never truth."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a narrow terminal encoding must not end a scan


for _command in (serve, pair, scan, classify, doctor, autostart):
    main.add_command(_command)
for _member in (*vars(history).values(), *vars(data).values()):
    if isinstance(_member, click.Command):
        main.add_command(_member)
