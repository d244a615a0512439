"""Cao and Wang's latent semantic models of a photos x keywords matrix."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pictopic.latent.concepts import ConceptSVM
    from pictopic.latent.graph_regularised import C2MR, RC2MR
    from pictopic.latent.keyword_clusters import KeywordClusters
    from pictopic.latent.spectral import LSI, LowRank

__all__ = ["C2MR", "LSI", "RC2MR", "ConceptSVM", "KeywordClusters", "LowRank"]

_MODULES = {
    "C2MR": "graph_regularised",
    "RC2MR": "graph_regularised",
    "LSI": "spectral",
    "LowRank": "spectral",
    "ConceptSVM": "concepts",
    "KeywordClusters": "keyword_clusters",
}


def __getattr__(name: str) -> Any:
    """Load on first use: the neighbour graph is also wanted without scikit-learn's start-up."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
