"""What a collection says of itself."""

from dataclasses import dataclass
from typing import NamedTuple

from pictopic.relevance.traits import PERSON, KeywordTraits
from pictopic.store import Store
from pictopic.store.photos import Subset
from pictopic.store.tag_tables import FOLDER_LABELS

_ENOUGH_PHOTOS = 3


class Problem(NamedTuple):
    path: str
    reason: str


class UnmatchedRow(NamedTuple):
    table: str
    name: str
    reason: str


@dataclass(frozen=True)
class Vocabulary:
    """What learning made of the keywords."""

    method: str
    learned: int
    not_visual: list[str]
    """People and housekeeping. They are found where typed, and never called wrong."""
    too_rare: int
    """Keywords with fewer than three photos."""
    not_yet: int = 0
    """Keywords past the most that are learned unasked. Teaching or asking about one learns it."""


@dataclass(frozen=True)
class Status:
    photos: int
    """All that can be found, the offline ones included."""
    offline: int
    awaiting_embedding: int
    failed: list[Problem]
    """Files that could not be read. Each scan tries them again."""
    warnings: list[Problem]
    """Photos that were indexed without some of their metadata."""
    unread_formats: dict[str, int]
    """By suffix, the number of pictures in a format that is not read."""
    model: str | None
    folders: list[str]
    tables: list[str]
    catalogues: list[str]
    labelled_folders: list[str]
    """Those whose subfolders give their names as keywords."""
    vocabulary_files: list[str]
    vocabulary: Vocabulary


@dataclass(frozen=True)
class IndexReport:
    added: int
    updated: int
    moved: int
    removed: int
    embedded: int
    retagged: int
    """Photos whose rows in a table or catalogue are new, changed or gone."""
    unreadable: list[Problem]
    """Folders, tables and catalogues that were out of reach. What they gave before is kept."""
    unmatched_rows: list[UnmatchedRow]
    unknown_versions: list[Problem]
    """Catalogues that this run has read although their version is not known."""
    guessed_encodings: list[Problem]
    """Tables that this run has read in a code page that nobody named."""
    former_model: str | None
    """The one that this run has moved the index away from."""
    waiting_for_drive: int
    """Offline photos that have no vector of the index's model."""
    waiting_for_vectors: int
    """Photos without a file that need `add_vectors` again, as after a change of model."""
    status: Status


def vocabulary_of(store: Store, method: str) -> Vocabulary:
    keywords, learned = store.keywords, store.learned.open(method)
    in_use = len(keywords.ids_in_use())
    if learned is None or not learned.has(KeywordTraits):
        count = len(learned.term_ids) if learned else 0
        return Vocabulary(method, count, [], in_use - count)
    kinds, common = learned.part(KeywordTraits).kinds, keywords.on_at_least(_ENOUGH_PHOTOS)
    known = [term for term in common if term in learned.columns]
    unseen = keywords.terms(term for term in known if kinds[learned.columns[term]] >= PERSON)
    not_visual = [term.label for term in unseen.values()]
    rare, waiting = in_use - len(common), len(common) - len(known)
    return Vocabulary(method, len(known) - len(not_visual), not_visual, rare, waiting)


def status_of(store: Store, method: str) -> Status:
    photos, model = store.photos, store.model
    return Status(
        photos=photos.count(),
        offline=photos.count(Subset.OFFLINE),
        awaiting_embedding=photos.count(Subset.AWAITING_EMBEDDING),
        failed=list(map(Problem._make, photos.problems("error"))),
        warnings=list(map(Problem._make, photos.problems("warning"))),
        unread_formats=store.unread_formats.counts(),
        model=model.name if model else None,
        folders=photos.volumes(roots_only=True),
        tables=[table.path for table in store.tag_tables.of_kind("table")],
        catalogues=[each.path for each in store.tag_tables.all() if each.source.is_catalogue],
        labelled_folders=[f for t in store.tag_tables.of_kind(FOLDER_LABELS) for f in t.folders],
        vocabulary_files=list(store.vocabularies.files()),
        vocabulary=vocabulary_of(store, method),
    )
