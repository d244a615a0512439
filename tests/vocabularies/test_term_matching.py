"""A world in which each meaning is an axis, so that what fits a photo is known."""

import numpy as np
import pytest
from colour_world import unit

from pictopic.collection.vocabulary.everyday import _BRANCHES, _TERMS
from pictopic.collection.vocabulary.gates import Known, apply_gates, find_gates
from pictopic.relevance.term_tree import TermTree
from pictopic.vocabularies import as_vocabulary, everyday_vocabulary

AXES = {}


def meaning(words):
    vector = np.zeros(400)
    vector[[AXES.setdefault(word, len(AXES)) for word in words.split()]] = 1
    return unit(vector)


def text(words):
    return unit(meaning("text") + 0.4 * meaning(words))


def photo(words):
    return unit(meaning("photo") + 0.5 * meaning(words))[None]


def known(lines):
    entries = as_vocabulary(lines)
    paths = [entry.path for entry in entries]
    parents = np.array([paths.index(path[:-1]) if path[:-1] else -1 for path in paths])
    headings = np.array([entry.is_heading for entry in entries])
    general = np.array([text(f"subject{number}") for number in range(40)])
    vectors = np.array([text(path[-1]) for path in paths])
    return Known(entries, TermTree(vectors, parents, headings, general, 0.02))


def log_odds(vocabulary, words):
    tree = vocabulary.tree
    return tree.log_odds(photo(words), tree.priors(photo(words)[0], 0.75))


def chosen(vocabulary, odds, most_a_facet=None):
    (fits,) = vocabulary.tree.fits(odds, 0.3)
    best = vocabulary.tree.most_specific(fits, most_a_facet)
    return sorted(vocabulary.entries[fit.term].path[-1] for fit in best)


ZOO = ["[animal]", "\tbear", "\t\tpolar bear", "\t\tbrown bear", "\t\tblack bear", "\tfox", "snow"]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("polar bear", ["polar bear"]),
        ("polar bear snow", ["polar bear", "snow"]),
        ("polar brown black bear", ["bear"]),
        ("bear", ["bear"]),
        ("bear fox", ["bear", "fox"]),
        ("animal", []),
        ("subject3", []),
    ],
)
def test_the_most_specific_clear_terms_are_chosen(shown, expected):
    zoo = known(ZOO)
    assert chosen(zoo, log_odds(zoo, shown)) == expected


def test_a_facet_can_be_limited():
    zoo = known(ZOO)
    assert len(chosen(zoo, log_odds(zoo, "bear fox snow"), most_a_facet=1)) == 2


def test_a_list_of_species_is_closed_to_photos_without_their_kind():
    everyday = known([f"animal|bird|bird kind{n}" for n in range(12)] + ["snow", "animal|fox"])
    birds = known([f"bird species{n}" for n in range(30)] + ["snow bird"])
    gates = find_gates(birds, lambda: everyday)

    def gated(shown):
        odds = log_odds(birds, shown)
        apply_gates(gates, odds, log_odds(everyday, shown)[:, : len(everyday.entries)])
        return chosen(birds, odds)

    assert chosen(birds, log_odds(birds, "snow")) == ["snow bird"]
    assert gated("snow") == []
    assert "bird species7" in gated("bird species7")
    assert find_gates(known([f"thing{n}" for n in range(30)]), None) == []


def test_the_everyday_priors_name_terms_that_exist():
    names = {entry.path[-1] for entry in everyday_vocabulary()}
    assert {*_BRANCHES, *map(str.strip, ",".join(_TERMS.values()).split(","))} <= names
