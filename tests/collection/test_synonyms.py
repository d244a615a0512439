import zlib

import numpy as np
import pytest
from colour_world import ColourEncoder, unit

from pictopic import Collection
from pictopic.errors import PictopicError

DIMENSION = 256
# For the encoder, a word's meaning is the mean of these words'.
MEANINGS = {
    "boats": "boat",
    "people": "person",
    "harbuor": "harbour",
    "moutain": "mountain",
    "mountains": "mountain",
    "automobile": "car",
    "perro": "dog dog dog dog perro perro perro",
    "sunrise": "sun sun sun morning",
    "sunset": "sun sun sun evening",
    "ocean": "sea",
}


def meaning(word):
    seeds = (zlib.crc32(part.encode()) for part in MEANINGS.get(word, word).split())
    return sum(np.random.default_rng(seed).normal(size=DIMENSION) for seed in seeds)


class WordEncoder(ColourEncoder):
    dimension = DIMENSION

    def encode_texts(self, texts):
        return unit([meaning(text.removesuffix(" in it.").split()[-1].lower()) for text in texts])


@pytest.fixture
def merges(tmp_path):
    """Takes a keyword for 9 photos and one for 3 that look like them, or `unlike` them."""

    def offered(commoner, rarer, *, unlike=False):
        keywords = [[commoner]] * 9 + [[rarer]] * 3 + [["other"]] * 20
        vectors = np.random.default_rng(0).normal(0, 0.02, (32, DIMENSION))
        vectors[np.arange(32), [0] * 9 + [int(unlike)] * 3 + [2, 3] * 10] += 1
        with Collection.open(tmp_path / "index", model=WordEncoder(tmp_path)) as photos:
            photos.add_vectors([f"/p/{n}.jpg" for n in range(32)], unit(vectors), keywords)
            return [(each.keyword, each.into, each.kind) for each in photos.synonyms()]

    return offered


@pytest.mark.parametrize(
    ("commoner", "rarer", "kind"),
    [
        ("boat", "boats", "plural"),
        ("people", "person", "plural"),
        ("harbour", "harbuor", "spelling"),
        ("car", "automobile", "synonym"),
        ("dog", "perro", "synonym"),
        ("Transport|boat", "Transport|boats", "plural"),
        ("Transport|boat", "boats", "plural"),
    ],
)
def test_the_rarer_goes_into_the_commoner(merges, commoner, rarer, kind):
    assert merges(commoner, rarer) == [(rarer, commoner, kind)]


def test_a_misspelling_goes_into_the_word_even_if_it_is_commoner(merges):
    assert merges("moutain", "mountains") == [("moutain", "mountains", "spelling")]


@pytest.mark.parametrize(
    ("commoner", "rarer"),
    [("horse", "house"), ("sunset", "sunrise"), ("A|Paris", "B|Paris"), ("sea", "sea|ocean")],
)
def test_different_keywords_stay_apart(merges, commoner, rarer):
    assert merges(commoner, rarer) == []


def test_synonyms_must_look_alike(merges):
    assert merges("car", "automobile", unlike=True) == []


def test_a_dismissed_pair_is_remembered(merges, tmp_path):
    assert merges("Transport|boat", "boats")
    with Collection.open(tmp_path / "index", model=WordEncoder(tmp_path)) as photos:
        photos.dismiss_synonyms("BOAT", "boats")
        with pytest.raises(PictopicError, match="ship"):
            photos.dismiss_synonyms("boat", "ship")
    with Collection.open(tmp_path / "index", model=WordEncoder(tmp_path)) as photos:
        assert photos.synonyms() == []
        photos.dismiss_synonyms("boats", "transport|boat", undo=True)
        assert len(photos.synonyms()) == 1
