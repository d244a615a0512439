"""What the catalogue knows of each keyword's kind before any learning."""

from functools import cache

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, unit_rows
from pictopic.collection.state.examples import Examples
from pictopic.collection.state.kind_names import declared_kind, has_year, heading_kind, kind_by_name
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import KINDS, Kind, fold
from pictopic.media.gazetteer import well_known_places
from pictopic.relevance.kinds import Hints
from pictopic.relevance.traits import UNTOLD
from pictopic.store.circumstances import Field
from pictopic.store.terms import Term
from pictopic.vocabularies import everyday_vocabulary

# Each field's kind, and the share of a keyword's photos that must have its name there.
_FIELDS: dict[Field, tuple[Kind, float]] = {
    "people": ("person", 0.05),
    "place": ("occasion", 0.2),
    "creator": ("housekeeping", 0.5),
}
_COMMON_NAMES = (
    "Anna, Maria, Emma, Sofia, Fatima, Mei, Priya, Olga, Sarah, Ingrid, John, David, Peter, Carlos,"
    " Ahmed, Wei, Ivan, Kenji, Lars, Michael, Smith, Garcia, Müller, Nguyen, Kim, Hansen, Patel"
)
_SOME_PLACES = (
    "Vermont, Tuscany, Bavaria, Queensland, Oregon, Cornwall, Provence, Patagonia, Montreal,"
    " Lisbon, Osaka, Denver, Krakow, Santa Monica, Greenwich, Lake Tahoe, Mount Hood, Cape Cod,"
    " Zion National Park, Long Beach, Hyde Park, Bali, Morocco, Finland, Namibia, Nepal"
)
_PEOPLE = "person, man, woman, child, baby, couple, family, crowd, portrait"
# Similarities to the mean of the common names, and to that of the places.
_COULD_BE_A_NAME, _LIKE_A_NAME, _PLAINLY_A_NAME = 0.2, 0.38, 0.44
_LIKE_A_PLACE, _RATHER_A_PLACE = 0.33, 0.07
_COMMON_NOUN, _CLEARLY_NEARER = 0.6, 0.3  # similarity to an everyday subject, and its lead
_SAMPLE_PHOTOS = 30
_PEOPLE_RANK = 15  # among the everyday subjects, on a photo of people


def hints_for(snapshot: Snapshot, words: WordVectors, examples: Examples, term_ids: Ids) -> Hints:
    store, terms = snapshot.store, examples.terms(term_ids)
    assigned = set(store.keywords.assigned_terms().tolist())
    fields = {field: store.circumstances.photos_by_name(field) for field in _FIELDS}
    likeness, place_likeness, common_noun = _by_meaning(words, words.of_terms(term_ids.tolist()))
    names = [fold(term.spelling) for term in terms]

    def by_field(term: Term) -> Kind | None:
        for field, (kind, share) in _FIELDS.items():
            named = fields[field].get(fold(term.spelling))
            if named and np.isin(store.keywords.photos_with(term.id), named).mean() >= share:
                return kind
        return None

    kinds = np.full(len(terms), UNTOLD, np.int8)
    maybe_person = np.zeros(len(terms), np.bool_)
    for column, term in enumerate(terms):
        named = kind_by_name(term.path)
        heading = heading_kind(names[column])
        if term.id not in assigned or heading == "occasion":  # a flat export keeps "places"
            named = named or heading
        if named == "person" and common_noun[column] and term.id in assigned:  # People|children
            named = None
        kind = declared_kind(term.path, snapshot.declared_kinds) or named or by_field(term)
        parts = term.spelling.split()
        full_name = len(parts) > 1 and parts[0].istitle() and parts[-1].istitle()
        if (
            not (kind or common_noun[column])
            and likeness[column] > place_likeness[column] - _RATHER_A_PLACE  # "Santa Barbara"
            and likeness[column] > (_COULD_BE_A_NAME if full_name else _LIKE_A_NAME)
            and (
                (full_name and likeness[column] > _PLAINLY_A_NAME)
                or _shows_people(snapshot, words, term)
            )
        ):
            maybe_person[column] = True
            kind = "person" if full_name and likeness[column] > _LIKE_A_NAME else None
        kinds[column] = KINDS.index(kind) if kind else UNTOLD
    places = set(map(fold, well_known_places()))
    common_noun |= [name in _everyday_words() for name in names]
    like_a_place = place_likeness > _LIKE_A_PLACE
    like_a_place |= [name in places or has_year(name) for name in names]
    parents = examples.parents(term_ids)
    return Hints(kinds, parents, maybe_person, like_a_place & ~common_noun, common_noun)


@cache
def _everyday_words() -> set[str]:
    """The built-in vocabulary's, and their plurals."""
    names = {fold(entry.path[-1]) for entry in everyday_vocabulary()}
    return names | {f"{name}s" for name in names}


def _by_meaning(words: WordVectors, vectors: Floats) -> tuple[Floats, Floats, Mask]:
    """Each one's likeness to personal names and to places, and whether it is a common noun."""
    lists = (words.of_fixed_list(each.split(", ")) for each in (_COMMON_NAMES, _SOME_PLACES))
    meanings, everyday, *examples = (
        unit_rows(each - words.neutral_word) for each in (vectors, words.general, *lists)
    )
    name, place = (meanings @ unit_rows(each.mean(axis=0)) for each in examples)
    nearest = (meanings @ everyday.T).max(axis=1)
    return name, place, nearest > np.maximum(name + _CLEARLY_NEARER, _COMMON_NOUN)


def _shows_people(snapshot: Snapshot, words: WordVectors, term: Term) -> bool:
    ids = np.flatnonzero(
        snapshot.mask(snapshot.store.keywords.photos_with(term.id)) & snapshot.embedded
    )
    photos = snapshot.vectors.read(ids[:: len(ids) // _SAMPLE_PHOTOS + 1])
    best = (photos @ words.of_fixed_list(_PEOPLE.split(", ")).T).max(axis=1, keepdims=True)
    ranks = np.count_nonzero(photos @ words.general.T >= best, axis=1)
    return bool(len(ids) and np.median(ranks) <= _PEOPLE_RANK)
