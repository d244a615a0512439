"""Sort photos into scenes, each under a word that holds for its photos.

The words come first: those that together name the most photos, and the most alike.
"""

from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, blocks, unit_rows
from pictopic.collection.groups.labels import KEYWORD, Words, labels, words_of
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

OTHER = "other photos"
SAMPLE_PHOTOS = 5000

_LIKELY, _POSSIBLE = 0.6, 0.1  # a photo's chance of a word
_LEAST_MEAN_CHANCE = 0.8  # of a group
_EVERYWHERE = 0.9  # a word on this share of the photos sets none apart
_NAMED = 0.5  # the worth of naming a photo, beside its likeness to the others of that name
_EVERYDAY_WEIGHT = 0.5  # beside the owner's words
_SMALLEST, _SMALLEST_SHARE = 2, 0.15  # the share is of an even split
_LEAST_GAIN = 0.1  # of a word, for each photo of the smallest group
_ALIKE = 0.5  # of the members' usual likeness to their scene
_RIDGE, _PREDICTED = 0.3, 0.3


class Cluster(NamedTuple):
    label: str
    ids: Ids
    """First those that show the label most surely and typically."""


def find_scenes(
    snapshot: Snapshot,
    word_vectors: WordVectors,
    beliefs: Beliefs | None,
    ids: Ids,
    most: int,
    query: str = "",
) -> list[Cluster]:
    """Each of these embedded photos in one scene. What none of `most` words fits comes last."""
    if not len(ids):
        return []
    sample = np.sort(np.random.default_rng(0).permutation(np.sort(ids))[:SAMPLE_PHOTOS])
    vectors = snapshot.vectors.read(sample)
    words = words_of(snapshot, word_vectors, beliefs, sample, vectors, query)
    pixels = unit_rows(vectors - vectors.mean(axis=0))
    smallest = max(_SMALLEST, round(_SMALLEST_SHARE * len(sample) / most))
    chosen, scenes = _choose(_worth(words, pixels), most, smallest)
    scenes, fit = _widened(scenes, words.chances[:, chosen], pixels)
    names = labels(words, chosen, [np.flatnonzero(scenes == at) for at in range(len(chosen))])

    scene_of, order = np.full(snapshot.size, -1), np.zeros(snapshot.size, np.float32)
    if chosen and len(sample) < len(ids):
        scene_of, order = _predicted(snapshot, vectors, scenes, len(chosen))
    scene_of[sample], order[sample] = scenes, fit
    ranked = ids[np.argsort(-order[ids], kind="stable")]
    own = scene_of[ranked]
    found = [Cluster(name, ranked[own == at]) for at, name in enumerate(names)]
    others = ranked[own < 0]
    return sorted(found, key=lambda each: -len(each.ids)) + [Cluster(OTHER, others)] * bool(
        len(others)
    )


def _worth(words: Words, pixels: Floats) -> Floats:
    """Photos x words. "Tiger" is worth more than "grass", as its photos are more alike."""
    likely = (words.chances >= _LIKELY) & ~words.repeats
    counts = likely.sum(axis=0)
    usable = np.flatnonzero((counts >= _SMALLEST) & (counts < _EVERYWHERE * len(pixels)))
    members = likely[:, usable].astype(np.float32)
    likeness = (pixels @ (pixels.T @ members) - 1) / (counts[usable] - 1)
    worth = np.zeros_like(words.chances)
    worth[:, usable] = members * words.chances[:, usable] * (_NAMED + likeness.clip(0))
    worth[:, words.sources != KEYWORD] *= _EVERYDAY_WEIGHT
    return worth


def _choose(worth: Floats, most: int, smallest: int) -> tuple[list[int], Ids]:
    """Words, each for the most that it adds; and each photo's best among them, or -1."""
    columns = np.flatnonzero(np.count_nonzero(worth, axis=0) >= smallest)
    worth, chosen = worth[:, columns], list[int]()
    untried = np.ones(len(columns), np.bool_)
    while True:
        own = np.column_stack([np.zeros(len(worth), np.float32), worth[:, chosen]])
        scenes = own.argmax(axis=1) - 1
        sizes = np.bincount(scenes + 1, minlength=len(chosen) + 1)[1:]
        if chosen and sizes.min() < smallest:  # later words have taken its photos
            chosen.pop(int(sizes.argmin()))
            continue
        gains = (worth - own.max(axis=1, keepdims=True)).clip(0).sum(axis=0) * untried
        if len(chosen) == most or gains.max(initial=0) < _LEAST_GAIN * smallest:
            return columns[chosen].tolist(), scenes
        chosen.append(int(gains.argmax()))
        untried[chosen[-1]] = False


def _widened(scenes: Ids, chances: Floats, pixels: Floats) -> tuple[Ids, Floats]:
    """A photo that may have a word joins its scene if it looks as much like it as its members do.

    Also gives how well each photo stands for its scene.
    """
    if not chances.shape[1]:
        return scenes, np.zeros(len(scenes), np.float32)
    members = scenes[:, None] == np.arange(chances.shape[1])
    likeness = pixels @ unit_rows(members.T.astype(np.float32) @ pixels).T
    fit, scenes = chances + likeness, scenes.copy()
    nearest = np.where(scenes < 0, fit.argmax(axis=1), scenes)
    for scene, inside in enumerate(members.T):
        alike = likeness[:, scene] >= _ALIKE * np.median(likeness[inside, scene])
        rows = np.flatnonzero(
            (scenes < 0) & (nearest == scene) & alike & (chances[:, scene] >= _POSSIBLE)
        )
        rows = rows[np.argsort(-fit[rows, scene], kind="stable")]
        spare = (chances[inside, scene] - _LEAST_MEAN_CHANCE).sum()
        scenes[rows[np.cumsum(_LEAST_MEAN_CHANCE - chances[rows, scene]) <= spare]] = scene
    return scenes, 1 + chances[np.arange(len(scenes)), nearest] + fit[
        np.arange(len(scenes)), nearest
    ]


def _predicted(snapshot: Snapshot, vectors: Floats, scenes: Ids, count: int) -> tuple[Ids, Floats]:
    """By photo id, the scene that a ridge regression on the sample gives, or -1; and how surely."""
    targets = (scenes[:, None] == np.arange(count)).astype(np.float32)
    centre = vectors.mean(axis=0)
    centred = vectors - centre
    gram = centred.T @ centred + _RIDGE * np.eye(len(centre), dtype=np.float32)
    weights = np.linalg.solve(gram, centred.T @ targets).T.copy()
    offsets = targets.mean(axis=0) - weights @ centre
    scene_of, best = np.full(snapshot.size, -1), np.full(snapshot.size, -np.inf, np.float32)
    for part in blocks(count, snapshot.size // 3):
        for scene, predicted in enumerate(snapshot.similarities(weights[part]), part.start):
            predicted += offsets[scene]
            scene_of[(predicted > best) & (predicted >= _PREDICTED)] = scene
            np.maximum(best, predicted, out=best)
    return scene_of, best.clip(max=1)


def varied(vectors: Floats, count: int) -> list[int]:
    """The first row, then each time the row that is least like those chosen."""
    chosen = [0]
    likeness = np.full(len(vectors), -np.inf)
    while len(chosen) < min(count, len(vectors)):
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
        likeness[chosen] = np.inf
        chosen.append(int(likeness.argmin()))
    return chosen
