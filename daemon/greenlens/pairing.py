"""The token, and the copy of the extension that already holds it."""

import json
import os
import secrets
import shutil
from pathlib import Path

from greenlens.paths import EXTENSION_DIR

DEFAULT_PORT = 47600
PAIRING_FILE = "pairing.json"


def _write_private(path: Path, text: str) -> None:
    """Replace the file in one step, and never let others read it."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def token(home: Path) -> str:
    path = home / "token"
    if not path.exists() or not path.read_text(encoding="utf-8").strip():
        _write_private(path, secrets.token_urlsafe(32))
    return path.read_text(encoding="utf-8").strip()


def paired_folder(home: Path) -> Path:
    return home / "extension"


def paired_port(home: Path) -> int:
    """The port that the daemon last ran on."""
    try:
        return int(json.loads((paired_folder(home) / PAIRING_FILE).read_bytes())["port"])
    except (OSError, ValueError, KeyError, TypeError):
        return DEFAULT_PORT


def _contents(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != PAIRING_FILE)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def is_current(home: Path) -> bool:
    """Whether the paired copy is this version of the extension and holds today's token."""
    pairing = paired_folder(home) / PAIRING_FILE
    holds_token = pairing.exists() and token(home).encode() in pairing.read_bytes()
    return holds_token and _contents(paired_folder(home)) == _contents(EXTENSION_DIR)


def write_paired_copy(home: Path, port: int) -> Path:
    """Refresh the copy in place: a browser knows an unpacked extension, and its settings, by its path."""
    folder = paired_folder(home)
    shutil.copytree(EXTENSION_DIR, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for stale in _contents(folder).keys() - _contents(EXTENSION_DIR).keys():
        (folder / stale).unlink()
    _write_private(folder / PAIRING_FILE, json.dumps({"port": port, "token": token(home)}))
    return folder
