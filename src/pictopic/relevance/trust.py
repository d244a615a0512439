"""How far each photo's keywords can be trusted.

Photos differ in the share of their keywords that pixels support. The mix of those shares is
estimated from the collection, and a photo is distrusted only as far as its share seems to be nil.
The number of its keywords plays no part.
"""

from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Ids

_SUPPORTED_SHARES = np.array([0, 0.15, 0.3, 0.5, 0.75, 0.95])
_PRIOR_PHOTOS = np.array([0.1, 2, 2, 2, 2, 2])
_SAMPLE_PHOTOS = 20_000


class Trust(NamedTuple):
    mix: Floats
    """The part of the photos that has each supported share."""
    chance: Floats
    """The probability that a keyword picked with no regard to the photo is this one."""

    @classmethod
    def of(cls, photos: Ids, keywords: Ids, fit: Floats, unsupported: Floats) -> Self:
        """From the typed cells. `fit` is each one's part of all that its photo seems to show."""
        start = cls(np.ones(len(_SUPPORTED_SHARES), np.float32), unsupported / unsupported.sum())
        distinct, dense = np.unique(photos, return_inverse=True)
        likelihoods = start._likelihoods(dense, keywords, fit, len(distinct))
        likelihoods = likelihoods[:: len(likelihoods) // _SAMPLE_PHOTOS + 1]
        mix = start.mix
        for _ in range(300):
            mix = mix * ((1 / (likelihoods @ mix)) @ likelihoods) + _PRIOR_PHOTOS
            mix /= mix.sum()
        return start._replace(mix=mix.astype(np.float32))

    @property
    def junk_share(self) -> float:
        return float(self.mix[0])

    def in_photos(self, photos: Ids, keywords: Ids, fit: Floats, count: int) -> Floats:
        """The probability that each photo's keywords are about it."""
        joint = self._likelihoods(photos, keywords, fit, count) * self.mix
        trust = joint[:, 1:].sum(axis=1) / joint.sum(axis=1)
        return np.asarray(trust, np.float32)

    def _likelihoods(self, photos: Ids, keywords: Ids, fit: Floats, count: int) -> Floats:
        ratios = fit / self.chance[keywords]
        logs = np.column_stack(
            [
                np.bincount(photos, np.log(share * ratios + 1 - share), count)
                for share in _SUPPORTED_SHARES
            ]
        )
        relative: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
        return relative
