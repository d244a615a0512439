"""Sort photos into labelled scenes. A sample finds the scenes, and the rest join the nearest."""

from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, unit_rows
from pictopic.collection.groups.labels import Words, label, same_words, words_of
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

OTHER = "other photos"
SAMPLE_PHOTOS = 1500

_TOPICS = 24
_TOPIC_WEIGHT = 0.8  # beside the pixels
_SUBJECT_WEIGHT, _SETTING_WEIGHT = 0.7, 0.24  # beside the keywords
_SMALLEST = 2


class Cluster(NamedTuple):
    label: str
    ids: Ids
    """The most typical first."""


def find_scenes(
    snapshot: Snapshot,
    word_vectors: WordVectors,
    beliefs: Beliefs | None,
    ids: Ids,
    most: int,
    query: str = "",
) -> list[Cluster]:
    """Each of these embedded photos in one scene. What no word describes comes last."""
    if not len(ids):
        return []
    sample = np.sort(np.random.default_rng(0).permutation(np.sort(ids))[:SAMPLE_PHOTOS])
    vectors = snapshot.vectors.read(sample)
    words = words_of(snapshot, word_vectors, beliefs, sample, vectors, query)
    pixels = unit_rows(vectors - vectors.mean(axis=0))
    features = np.hstack([pixels, _TOPIC_WEIGHT * _scene_topics(words)])
    wanted = min(most, round(np.sqrt(len(sample) / 2)))
    labels, groups = _labelled(words, _clusters(features, wanted))

    fit = _fit(snapshot, ids, np.array([vectors[group].mean(axis=0) for group in groups]))
    scene_of = np.full(snapshot.size, -1)
    scene_of[ids] = fit.argmax(axis=0)
    for scene, group in enumerate(groups):
        scene_of[sample[group]] = scene
    found = []
    for scene, name in enumerate(labels):
        members = np.flatnonzero(scene_of[ids] == scene)
        found.append(Cluster(name, ids[members[np.argsort(-fit[scene, members], kind="stable")]]))
    return sorted(found, key=lambda each: (each.label == OTHER, -len(each.ids)))


def _scene_topics(words: Words) -> Floats:
    """Each photo's place among the main patterns of words that go together."""
    subjects = _SUBJECT_WEIGHT * np.sqrt(words.subjects.table)
    settings = _SETTING_WEIGHT * words.settings.table.clip(min=0)
    weighted = np.hstack([words.keywords.table, subjects, settings])
    weighted = unit_rows(weighted[:, np.argsort(-weighted.var(axis=0), kind="stable")[:300]])
    weighted -= weighted.mean(axis=0)
    topics = np.linalg.eigh(weighted.T @ weighted)[1][:, -_TOPICS:]
    return unit_rows(weighted @ topics)


def _clusters(features: Floats, count: int) -> list[Ids]:
    """By Ward's linkage. Average linkage gives one large cluster and a few strays."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    if count < 2:
        return [np.arange(len(features))]
    products = features @ features.T
    lengths = products.diagonal()
    distances = np.sqrt((lengths[:, None] + lengths - 2 * products).clip(0))
    numbers = fcluster(ward(squareform(distances, checks=False)), count, "maxclust")
    return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]


def _labelled(words: Words, groups: list[Ids]) -> tuple[list[str], list[Ids]]:
    """Groups that the same words describe become one, until all labels differ."""
    while True:
        labels = [
            chosen if len(group) >= _SMALLEST or len(groups) == 1 else ""
            for chosen, group in zip(label(words, groups), groups, strict=True)
        ]
        alike: dict[frozenset[str], list[Ids]] = {}
        for chosen, group in zip(labels, groups, strict=True):
            alike.setdefault(same_words(chosen), []).append(group)
        if len(alike) == len(groups):
            return [chosen or OTHER for chosen in labels], groups
        groups = [np.concatenate(parts) for parts in alike.values()]


def _fit(snapshot: Snapshot, ids: Ids, centres: Floats) -> Floats:
    """Scenes x photos: higher for a photo that is nearer to a scene's centre."""
    offsets = centres - centres.mean(axis=0) if len(centres) > 1 else centres
    if len(ids) * 20 < snapshot.size:
        products = offsets @ snapshot.vectors.read(ids).T
    else:
        products = snapshot.similarities(offsets)[:, ids]
    products -= (centres**2).sum(axis=1)[:, None] / 2
    return products


def varied(vectors: Floats, count: int) -> list[int]:
    """The first row, then each time the row that is least like those chosen."""
    chosen = [0]
    likeness = np.full(len(vectors), -np.inf)
    while len(chosen) < min(count, len(vectors)):
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
        likeness[chosen] = np.inf
        chosen.append(int(likeness.argmin()))
    return chosen
