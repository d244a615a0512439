"""What photos show and where, in everyday English: "polar bear" and "in the snow"."""

from functools import cache

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.collection.state.subjects import (
    general_vocabulary,
    listed_subjects,
)
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import Keyword
from pictopic.relevance.ranking import probability
from pictopic.vocabularies import everyday_vocabulary

_SETTINGS = (
    "in the snow, on the ice, in the grass, in a forest, in a tree, in a garden, in a field,"
    " in the desert, in the mountains, on rocks, on a beach, by the sea, in the water, on a river,"
    " on a lake, in a harbour, underwater, in the sky, in a city, in a village, in a street,"
    " on a road, indoors, on a stage, at sunset, at night, in fog, in autumn, close up, from above"
)
SETTINGS = _SETTINGS.split(", ")

# These are often in a photo without being its main subject.
_SURROUNDINGS = (
    "person, sky, clouds, sunset, tree, forest, grass, field, flower, snow, sand, mountain, beach,"
    " sea, street, boat, car"
)
_STAND_INS = ["an animal", "a person", "a vehicle", "a building"]
_SOFTNESS = 0.25  # in points
_SYNONYM = 0.7
_EVEN_LIFT, _LIFT_WEIGHT = 1.7, 2.0  # in points; in log-odds a point
_EVEN_GAIN, _GAIN_WEIGHT = 1.5, 3.0  # in points; in log-odds a point


def subject_chances(words: WordVectors, vectors: Floats, query: str) -> tuple[list[str], Floats]:
    """Subjects, and photos x subjects: the chance that each is the photo's subject, or around it.

    A subject counts for those above it in the built-in vocabulary: a tiger is a wild cat.
    One that means the same as the query, as in another language, gets none, nor do those above it.
    """
    general, narrow = words.general, listed_subjects("narrow_vocabulary.txt")
    subjects = np.vstack([general, words.of_fixed_list(narrow)])
    points = vectors @ subjects.T / words.model.scales.text_step
    shares = np.exp((points - points.max(axis=1, keepdims=True)) / _SOFTNESS)
    shares /= shares.sum(axis=1, keepdims=True)
    names, implied = _hierarchy()
    chances = shares @ implied
    lift = points - points[:, : len(general)].mean(axis=1, keepdims=True)
    for row in map(general_vocabulary().index, _SURROUNDINGS.split(", ")):
        present, columns = (
            probability(_LIFT_WEIGHT * (lift[:, [row]] - _EVEN_LIFT)),
            implied[row] > 0,
        )
        chances[:, columns] = np.maximum(chances[:, columns], present)
    if query:
        meanings = unit_rows(np.vstack([words.of_text(query), general]) - words.neutral_word)
        same = np.flatnonzero(meanings[1:] @ meanings[0] > _SYNONYM)
        chances[:, implied[same].any(axis=0)] = 0
    return names, chances


def is_scenery(name: str) -> bool:
    """Such a subject takes no setting: there is no "coast on a beach"."""
    return _paths().get(name, [""])[0] in ("landscape", "place", "sky and weather")


@cache
def _paths() -> dict[str, Keyword]:
    return {entry.path[-1]: entry.path for entry in everyday_vocabulary() if not entry.is_heading}


@cache
def _hierarchy() -> tuple[list[str], Floats]:
    """All names, and subjects x names: 1 for a subject's own, and for those above it."""
    paths = _paths() | {"person": ("people",)}
    subjects = general_vocabulary() + listed_subjects("narrow_vocabulary.txt")
    lineages = [
        [name for name in paths.get(each, ()) if name in paths] or [each] for each in subjects
    ]
    names = list(dict.fromkeys(name for lineage in lineages for name in lineage))
    columns = {name: column for column, name in enumerate(names)}
    implied = np.zeros((len(subjects), len(names)), np.float32)
    for row, lineage in enumerate(lineages):
        implied[row, [columns[name] for name in lineage]] = 1
    return names, implied


def setting_chances(words: WordVectors, vectors: Floats) -> Floats:
    """Photos x settings: by what a caption gains for the photo by naming the setting.

    The bare word would not do, since "ice" is close to a polar bear wherever it stands.
    """
    captions = [
        f"this is a photo of {subject} {setting}".strip() + "."
        for setting in ["", *SETTINGS]
        for subject in _STAND_INS
    ]
    encoded = words.of_fixed_list(captions)
    means = encoded.reshape(-1, len(_STAND_INS), encoded.shape[1]).mean(axis=1)
    gains = vectors @ (means[1:] - means[0]).T / words.model.scales.text_step
    return probability(_GAIN_WEIGHT * (gains - _EVEN_GAIN))
