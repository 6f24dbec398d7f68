"""greenlens shows which green claims are specific and supported, and what the others lack."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from greenlens.api import analyse, analyse_text

__version__ = "0.1.0"
__all__ = ["analyse", "analyse_text"]


def __getattr__(name: str) -> object:
    """Import the pipeline on first use, so that `--help` and the PDF worker start without it."""
    if name in __all__:
        from greenlens import api

        return getattr(api, name)
    raise AttributeError(name)
