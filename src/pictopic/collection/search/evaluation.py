"""Score keyword search against a table of the true keywords."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pictopic.collection.ingest.row_matching import Candidate, match_rows
from pictopic.errors import FileError
from pictopic.keywords import fold
from pictopic.media.keyword_table import read_keyword_table
from pictopic.store import Store
from pictopic.store.photos import Subset, is_under


@dataclass(frozen=True)
class Truth:
    judged: list[int]
    photos: dict[str, set[int]]
    """By keyword, in alphabetical order."""
    unmatched: list[str]


@dataclass(frozen=True)
class Evaluation:
    average_precision: dict[str, dict[str, float]]
    """By method, then by keyword."""
    judged: int
    unmatched_rows: list[str]

    @property
    def mean_average_precision(self) -> dict[str, float]:
        return {method: fmean(scores.values()) for method, scores in self.average_precision.items()}


def read_truth(store: Store, path: Path, min_photos: int) -> Truth:
    """Photos that the table does not name are unjudged, and take no part."""
    rows = read_keyword_table(path)
    roots = store.photos.volumes(roots_only=True)
    candidates = (
        Candidate(
            photo,
            place,
            next((root for root in roots if is_under(place, root)), os.path.dirname(place)),
        )
        for photo, (place, _) in store.photos.paths(
            store.photos.ids(Subset.LISTED).tolist()
        ).items()
    )
    matched = match_rows(rows, candidates).photos
    spellings: dict[str, str] = {}
    photos = defaultdict(set)
    for name, keywords in rows.items():
        for keyword in keywords:
            photos[spellings.setdefault(fold(keyword[-1]), keyword[-1])].update(matched[name])
    common = {
        name: photos[name] for name in sorted(photos, key=fold) if len(photos[name]) >= min_photos
    }
    if not common:
        raise FileError(path, f"none of its keywords is on {min_photos} or more indexed photos")
    judged = sorted({photo for ids in matched.values() for photo in ids})
    return Truth(judged, common, [name for name in rows if not matched[name]])
