"""The terms that fit each photo of a collection, kept from one audit to the next."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import QUICK_PHOTOS
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.vocabulary.suggesting import Matcher, TermFit
from pictopic.keywords import Keyword

Fits = dict[int, list[TermFit]]


class _Kept(NamedTuple):
    basis: Hashable
    pixels: Floats
    """By id, a number that changes with the photo's vector; zero if it was not matched."""
    fits: Fits


class KeptFits:
    """In a large collection, decisions bear on other photos from its next full learning on."""

    def __init__(self) -> None:
        self._kept: dict[bool, _Kept] = {}  # for all terms, and for the last single one

    def of(
        self,
        matcher: Matcher,
        snapshot: Snapshot,
        beliefs: Beliefs | None,
        least: float,
        most: int,
        only: Keyword | None,
    ) -> Fits:
        """For the photos that any term fits."""
        if np.count_nonzero(snapshot.embedded) <= QUICK_PHOTOS:
            state = str(snapshot.revision)
        else:
            state = beliefs.learned.files[0].path.name if beliefs else ""
        basis, kept = (matcher, state, least, most, only), self._kept.get(only is None)
        if kept is None or kept.basis != basis:
            kept = _Kept(basis, np.zeros(0, np.float32), {})
        pixels = np.where(snapshot.embedded, snapshot.to_neutral_word + 2, 0)
        changed = pixels != snapshot.padded(kept.pixels)
        fits = {
            id_: some for id_, some in kept.fits.items() if id_ < len(pixels) and not changed[id_]
        }
        if len(ids := np.flatnonzero(changed & snapshot.embedded)):
            found = matcher.fits(snapshot, ids, least, most, only)
            fits |= {id_: some for id_, some in zip(ids.tolist(), found, strict=True) if some}
        self._kept[only is None] = _Kept(basis, pixels, fits)
        return fits
