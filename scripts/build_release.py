"""Builds what is shipped: the wheel, and a zip of the extension for each store."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from greenlens import __version__
from greenlens.pairing import PAIRING_FILE
from greenlens.paths import EXTENSION_DIR

ROOT = Path(__file__).resolve().parent.parent
# The one manifest speaks to both browsers, and each zip drops what is meant for the other.
# Chrome ignores Firefox's id and background scripts, and `web-ext lint` passes no zip without them.
_NOT_FOR = {
    "chrome": {"sidebar_action", "default_area"},
    "firefox": {"side_panel", "sidePanel", "minimum_chrome_version", "service_worker"},
}


def _without(value: object, names: set[str]) -> object:
    if isinstance(value, dict):
        return {key: _without(inner, names) for key, inner in value.items() if key not in names}
    return [item for item in value if str(item) not in names] if isinstance(value, list) else value


def store_zip(browser: str, folder: Path, *, source: Path = EXTENSION_DIR) -> Path:
    target = folder / f"greenlens-{__version__}-{browser}.zip"
    manifest = _without(json.loads((source / "manifest.json").read_bytes()), _NOT_FOR[browser])
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, indent=2))
        for path in sorted(source.rglob("*")):
            if path.is_file() and path.name not in ("manifest.json", PAIRING_FILE) and not path.name.startswith("."):
                archive.write(path, path.relative_to(source).as_posix())
    return target


def main() -> None:
    dist = ROOT / "dist"
    shutil.rmtree(dist, ignore_errors=True)
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", dist, ROOT], check=True)
    for browser in _NOT_FOR:
        store_zip(browser, dist)
    print(*sorted(dist.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
