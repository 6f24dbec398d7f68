"""`autostart`: one file in the place where each system looks for programs to start at login."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
def autostart(state: str) -> None:
    """Start the daemon when you log in, or stop doing so."""
    path, content = login_entry(sys.platform, Path(sys.executable), os.environ.get("GREENLENS_HOME"))
    if state == "off":
        path.unlink(missing_ok=True)
        click.echo("greenlens no longer starts when you log in.")
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        click.echo(f"greenlens starts from your next login on ({path}). To start it now, run `greenlens serve`.")


def login_entry(platform: str, python: Path, home: str | None) -> tuple[Path, bytes]:
    """Where the entry goes and what it holds. A chosen data folder goes along, as a login may not have the variable."""
    variables = {"GREENLENS_HOME": str(Path(home).expanduser().resolve())} if home else {}
    arguments = ["-m", "greenlens", "serve"]
    if platform == "win32":
        folder = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "Startup")
        settings = [f'set "{name}={value}"' for name, value in variables.items()]
        start = f'start "" "{python.with_name("pythonw.exe")}" {" ".join(arguments)}'  # pythonw opens no console
        script = "\r\n".join(["@echo off", "chcp 65001 >nul", *settings, start, ""])
        return folder / "greenlens.cmd", script.replace("%", "%%").encode()
    if platform == "darwin":
        import plistlib

        agent = {"Label": "greenlens", "ProgramArguments": [str(python), *arguments], "RunAtLoad": True}
        content = plistlib.dumps({**agent, "EnvironmentVariables": variables})
        return Path.home() / "Library" / "LaunchAgents" / "greenlens.plist", content
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart")
    command = _desktop_command(
        ["env", *(f"{name}={value}" for name, value in variables.items()), str(python), *arguments]
    )
    return folder / "greenlens.desktop", f"[Desktop Entry]\nType=Application\nName=greenlens\nExec={command}\n".encode()


def _desktop_command(words: Sequence[str]) -> str:
    """Quote as the Desktop Entry specification asks: once for the command, and once more for the file."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in words)
    return quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
