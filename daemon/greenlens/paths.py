"""Where the user's data and the bundled files are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the model and the extension inside the package; a clone has them at its root.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

MODEL_DIR = _BUNDLE / "models"
EXTENSION_DIR = _BUNDLE / "extension"


def data_home() -> Path:
    """The data folder, made on first use and open to its owner only."""
    from platformdirs import user_data_dir

    home = Path(os.environ.get("GREENLENS_HOME") or user_data_dir("greenlens", appauthor=False)).expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.chmod(0o700)
    return home
