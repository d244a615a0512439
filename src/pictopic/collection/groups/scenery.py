"""What photos show and where, in everyday English: "polar bear" and "in the snow"."""

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.collection.state.subjects import (
    general_vocabulary,
    listed_subjects,
)
from pictopic.collection.state.word_vectors import WordVectors

_SETTINGS = (
    "in the snow, on the ice, in the grass, in a forest, in a tree, in a garden, in a field,"
    " in the desert, in the mountains, on rocks, on a beach, by the sea, in the water, on a river,"
    " on a lake, in a harbour, underwater, in the sky, in a city, in a village, in a street,"
    " on a road, indoors, on a stage, at sunset, at night, in fog, in autumn, close up, from above"
)
SETTINGS = _SETTINGS.split(", ")

_STAND_INS = ["an animal", "a person", "a vehicle", "a building"]
_SOFTNESS = 0.35  # in points
_SYNONYM = 0.7


def subject_shares(words: WordVectors, vectors: Floats, query: str) -> tuple[list[str], Floats]:
    """Subjects, and photos x subjects: the chance that each is the best name for the photo.

    A general subject that means the same as the query, as in another language, gets none.
    """
    general, narrow = words.general, listed_subjects("narrow_vocabulary.txt")
    subjects = np.vstack([general, words.of_fixed_list(narrow)])
    points = vectors @ subjects.T / words.model.scales.text_step
    shares = np.exp((points - points.max(axis=1, keepdims=True)) / _SOFTNESS)
    shares /= shares.sum(axis=1, keepdims=True)
    if query:
        meanings = unit_rows(np.vstack([words.of_text(query), general]) - words.neutral_word)
        shares[:, np.flatnonzero(meanings[1:] @ meanings[0] > _SYNONYM)] = 0
    return general_vocabulary() + narrow, shares


def setting_gains(words: WordVectors, vectors: Floats) -> Floats:
    """Photos x settings: the points that a caption gains for the photo by naming the setting.

    The bare word would not do, since "ice" is close to a polar bear wherever it stands.
    """
    captions = [
        f"this is a photo of {subject} {setting}".strip() + "."
        for setting in ["", *SETTINGS]
        for subject in _STAND_INS
    ]
    encoded = words.of_fixed_list(captions)
    means = encoded.reshape(-1, len(_STAND_INS), encoded.shape[1]).mean(axis=1)
    return np.asarray(vectors @ (means[1:] - means[0]).T / words.model.scales.text_step)
