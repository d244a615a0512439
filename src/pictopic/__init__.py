"""A search engine for photo collections with partial, noisy keywords."""

from typing import TYPE_CHECKING, Any

from pictopic.errors import PictopicError

if TYPE_CHECKING:
    from pictopic.collection import Collection, Hit, Photo

__all__ = ["Collection", "Hit", "Photo", "PictopicError"]


def __getattr__(name: str) -> Any:
    """Load the collection on first use, so that `--help` and the lower layers start without it."""
    if name not in __all__:
        raise AttributeError(f"module 'pictopic' has no attribute {name!r}")
    from pictopic import collection

    return getattr(collection, name)
