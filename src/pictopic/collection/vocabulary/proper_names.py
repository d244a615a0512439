"""The terms that looks alone must not suggest: who, where, and for what."""

from collections.abc import Callable, Sequence

import numpy as np

from pictopic.arrays import Floats, Mask, unit_rows
from pictopic.collection.state.kind_names import declared_kind, kind_by_name
from pictopic.collection.vocabulary.gates import Known
from pictopic.keywords import Keyword, Kind
from pictopic.vocabularies.entries import Entry

# How near in meaning to an everyday term a name must be to count as a common noun.
_COMMON_NOUN: dict[Kind, float] = {"person": 0.58, "occasion": 0.7}


def not_by_looks(
    entries: Sequence[Entry],
    departures: Floats,
    declared: dict[Keyword, Kind],
    everyday: Callable[[], Known],
) -> Mask:
    """`People|Anna Berg` and `Places|Oslo`, but not `People|Children` or `Places|Beaches`.

    `departures` are the entries' vectors less the neutral word.
    """
    found = np.zeros(len(entries), np.bool_)
    for number, (path, _, _) in enumerate(entries):
        if kind := declared_kind(path, declared):
            found[number] = kind != "subject"
        elif kind := kind_by_name(path):
            is_plain = kind in _COMMON_NOUN and not any(map(str.isdigit, path[-1]))
            found[number] = not (is_plain and _is_common(departures[number], kind, everyday()))
    return found


def _is_common(departure: Floats, kind: Kind, everyday: Known) -> bool:
    similarity = everyday.tree.meanings @ unit_rows(departure)
    near = np.flatnonzero(similarity >= _COMMON_NOUN[kind]).tolist()
    facets = {everyday.entries[term].path[0] for term in near}
    return bool(facets & {"people", "face and body"} if kind == "person" else facets)
