"""Sort photos by the shoot on which they were taken."""

import os
from collections import Counter

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.groups.scenes import OTHER, Cluster
from pictopic.collection.state.snapshot import Snapshot


def find_shoots(snapshot: Snapshot, ids: Ids) -> list[Cluster]:
    """Labelled with day, town and folder. An export counts with its picture's best file.

    Photos with no date and no folder of their own come last.
    """
    times, _, _, shoots = snapshot.circumstances
    files = snapshot.pictures[ids]
    is_known = ~np.isnan(times[files]) | (np.bincount(shoots)[shoots[files]] > 1)
    members: dict[int, list[int]] = {}
    for row in np.flatnonzero(is_known).tolist():
        members.setdefault(int(shoots[files[row]]), []).append(row)
    starts = snapshot.circumstances.spans()[0]
    towns = np.zeros(snapshot.size, np.int64)
    photos, names = snapshot.columns.name_pairs("city")
    towns[photos] = names
    labels = [_label(snapshot, files[rows], starts, towns, "D") for rows in members.values()]
    found, counts, seen = [], Counter(labels), Counter[str]()
    for label, rows in zip(labels, members.values(), strict=True):
        name = _label(snapshot, files[rows], starts, towns, "m") if counts[label] > 1 else label
        seen[name] += 1
        found.append(Cluster(name if seen[name] == 1 else f"{name} ({seen[name]})", ids[rows]))
    return found + [Cluster(OTHER, ids[~is_known])] * (not is_known.all())


def _label(snapshot: Snapshot, ids: Ids, starts: np.ndarray, towns: Ids, unit: str) -> str:
    """`unit` is that to which the start is given: "D" for the day, or "m" for the minute."""
    columns, start = snapshot.columns, starts[ids[0]]
    day = "" if np.isnan(start) else str(np.datetime64(round(start), "s").astype(f"M8[{unit}]"))
    town = columns.names.get(int(np.bincount(towns[ids], towns[ids] > 0).argmax()))
    folder = os.path.basename(
        columns.folder_paths.get(int(columns.folder_ids[ids[0]]), "").rstrip(os.sep)
    )
    day = "" if day in folder else day.replace("T", " ")
    return ", ".join(filter(None, [day, folder, town.spelling if town else ""])) or "undated"
