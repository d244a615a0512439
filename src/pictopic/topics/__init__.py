"""Topic models over a documents x words count matrix, as scikit-learn transformers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pictopic.topics.ctm import CTM
    from pictopic.topics.lda import LDA
    from pictopic.topics.lsa import LSA
    from pictopic.topics.plsa import PLSA

__all__ = ["CTM", "LDA", "LSA", "PLSA"]


def __getattr__(name: str) -> Any:
    """Load a model on first use: scikit-learn and Numba take over a second to import."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{name.lower()}"), name)
