"""Where in a photo a keyword shows."""

from pathlib import Path

import numpy as np

from pictopic.arrays import Floats, Ids, unit_rows
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.encoders.protocol import RegionEncoder
from pictopic.media.features.regions import REGIONS, Box, coverage
from pictopic.relevance import ranking

_CELLS = 8
_EXAMPLES = 200
_ENOUGH_EXAMPLES = 5
_LIKELY = 0.15
_OF_PEAK = 0.6


def locate(
    snapshot: Snapshot, words: WordVectors, beliefs: Beliefs | None, photo_id: int, keyword: str
) -> Box | None:
    from pictopic.media.decode.pixels import load_pixels

    encoder = snapshot.model.encoder
    if not isinstance(encoder, RegionEncoder):
        return None
    path, _ = snapshot.store.photos.paths([photo_id])[photo_id]
    regions = encoder.encode_regions(load_pixels(Path(path), encoder.image_size))
    keywords = snapshot.store.keywords
    terms = keywords.terms_named(keyword)
    terms = [term for term in terms if photo_id in keywords.photos_with(term.id)] or terms
    carriers = keywords.photos_with(*(term.id for term in terms))

    believed = photo_id in carriers
    for term in terms:
        if beliefs and beliefs.knows(term):
            believed |= ranking.probability(beliefs.log_odds(term, carriers))[photo_id] >= _LIKELY
    direction = _by_example(snapshot, carriers[carriers != photo_id])
    if not (beliefs and beliefs.is_private(*terms)):
        subject = words.of_text(keyword)
        believed |= (regions @ subject).max() > snapshot.baselines.strict[photo_id]
        direction = direction + unit_rows((subject - words.neutral_word)[None])[0]
    return _box(regions[1:] @ direction) if believed and direction.any() else None


def _by_example(snapshot: Snapshot, carriers: Ids) -> Floats:
    """What sets a keyword's photos apart from the collection. Few of them count for little."""
    examples = np.flatnonzero(snapshot.mask(carriers) & snapshot.embedded)
    if not len(examples):
        return np.zeros(snapshot.model.encoder.dimension, np.float32)
    theirs, usual = (
        snapshot.vectors.read(ids[:: -(-len(ids) // _EXAMPLES)]).mean(axis=0)
        for ids in (examples, np.flatnonzero(snapshot.embedded))
    )
    return unit_rows((theirs - usual)[None])[0] * min(len(examples) / _ENOUGH_EXAMPLES, 1)


def _box(scores: Floats) -> Box:
    """Spread the regions' scores over a grid, and frame the patch around its peak."""
    from scipy import ndimage

    covers = np.array(
        [
            coverage(box.top, box.bottom, _CELLS).T @ coverage(box.left, box.right, _CELLS)
            for box in REGIONS[1:]
        ]
    )
    heat = np.tensordot(scores, covers, 1) / covers.sum(axis=0)
    patches, _ = ndimage.label(heat - heat.min() >= _OF_PEAK * np.ptp(heat))
    down, across = ndimage.find_objects(patches)[patches.flat[heat.argmax()] - 1]
    return Box(*(edge / _CELLS for edge in (across.start, down.start, across.stop, down.stop)))
