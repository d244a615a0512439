"""Which files to put before an editor: one of each picture, and none that was rejected."""

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.state.snapshot import Snapshot


def offered_files(snapshot: Snapshot) -> Ids:
    """By id, the one file that is offered of the photo's picture, or 0.

    Rejecting one file rejects the picture, unless another has stars.
    """
    pictures, rejected = snapshot.pictures, snapshot.columns.rejected
    usable = snapshot.embedded & ~rejected
    if rejected.any():
        usable &= ~snapshot.mask(pictures[rejected])[pictures] | (snapshot.ratings > 0)
    ids, offered = np.flatnonzero(usable), np.zeros(snapshot.size, np.int64)
    offered[pictures[ids]] = ids
    best = ids[pictures[ids] == ids]
    offered[best] = best
    return np.where(snapshot.listed, offered[pictures], 0)
