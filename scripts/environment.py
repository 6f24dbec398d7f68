"""Runs Python in one of the project's virtual environments, which it makes or updates first.

    environment.py EXTRA ARGUMENTS...     EXTRA is "plain" or an extra in pyproject.toml
    environment.py start ARGUMENTS...     runs greenlens, and `serve` if no command is named

It uses the standard library alone, and keeps standard output for the command.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Only what needs torch goes beside it, so that everything else runs as it does on a user's plain install.
_FOLDERS = {"plain": ".venv", "test": ".venv", "train": ".venv-train", "benchmark": ".venv-train"}
_EXTRAS = {"plain": "", "test": "[test]", "train": "[train,test]", "benchmark": "[train,benchmark,test]"}


def python_with(extra: str) -> Path:
    folder = ROOT / _FOLDERS[extra]
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"installed-{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if not (python.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted):
        print(f"Installing what greenlens needs into {folder}. This happens once.", file=sys.stderr)
        install = [str(python), "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{_EXTRAS[extra]}"]
        for command in ([sys.executable, "-m", "venv", str(folder)], install):
            if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
                sys.exit("The installation failed. The lines above say why.")
        for covered in (stamp, folder / "installed-plain"):
            covered.write_text(wanted, encoding="utf-8")
    return python


def main(extra: str, *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is the check)
        sys.exit(f"greenlens needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if extra == "start":
        names_command = arguments and (
            not arguments[0].startswith("-") or arguments[0] in ("-h", "--help", "--version")
        )
        extra, arguments = "plain", ("-m", "greenlens", *(() if names_command else ("serve",)), *arguments)
    command = [str(python_with(extra)), *arguments]
    if os.name == "nt":  # exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
