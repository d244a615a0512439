"""Lay what catalogues say of photos, such as captions and stars, over what their files say."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pictopic.keywords import fold
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.photos import DETAILS
from pictopic.store.words import Words

_COLUMNS = (*DETAILS, "people")
_AREAS = "city", "region", "country"
_PHOTOS_AT_ONCE = 5000

Details = dict[str, Any]


class SourceDetails:
    def __init__(self, database: Database, words: Words) -> None:
        self._db, self._words = database, words

    def renew(self, photo_ids: Iterable[int]) -> None:
        """Call it when the photos' rows in a source have changed, or their files were read."""
        ids = sorted(photo_ids)
        for start in range(0, len(ids), _PHOTOS_AT_ONCE):
            self._renew(id_list(ids[start : start + _PHOTOS_AT_ONCE]))

    def _renew(self, ids: str) -> None:
        said = defaultdict(list)
        for photo_id, details in self._db.run(
            f"SELECT photo_id, details FROM table_rows WHERE photo_id IN {ID_LIST}"
            " AND details != '' ORDER BY +table_id, rowid",
            ids,
        ):
            said[photo_id].append(json.loads(details))
        for photo_id, overruled, *values in self._db.run(
            f"SELECT id, overruled_details, {', '.join(_COLUMNS)} FROM photos"
            f" WHERE id IN {ID_LIST} AND (overruled_details NOT NULL OR id IN {ID_LIST})",
            ids,
            id_list(said),
        ):
            before = dict(zip(_COLUMNS, values, strict=True))
            own = after = before | json.loads(overruled or "{}")
            for details in said[photo_id]:
                after = _overlaid(after, details)
            if after != before:
                self._save(photo_id, own, before, after)

    def _save(self, photo_id: int, own: Details, before: Details, after: Details) -> None:
        from pictopic.media.metadata.reading import Metadata

        changed = {name: value for name, value in after.items() if value != before[name]}
        overruled = {name: value for name, value in own.items() if value != after[name]}
        changed["overruled_details"] = json.dumps(overruled) if overruled else None
        assignments = ", ".join(f"{name} = ?" for name in changed)
        self._db.run(f"UPDATE photos SET {assignments} WHERE id = ?", *changed.values(), photo_id)
        if changed.keys() & {"title", "caption", "comment", "people", "place", "creator"}:
            metadata = Metadata(**after | {"people": json.loads(after["people"])})
            self._words.describe(photo_id, caption=metadata.description, context=metadata.context)


def _overlaid(known: Details, details: Details) -> Details:
    """People add up, and so does a mere spot. Any other value takes the place of the known one."""
    result = known | {name: details[name] for name in details.keys() & DETAILS}
    if people := details.get("people"):
        names = json.loads(known["people"])
        seen = set(map(fold, names))
        names += [name for name in people if fold(name) not in seen]
        result["people"] = json.dumps(names, ensure_ascii=False)
    if details.keys() & _AREAS:
        result |= {name: details.get(name, "") for name in _AREAS}
    elif "place" in details:
        parts = f"{details['place']}, {known['place']}".split(", ")
        result["place"] = ", ".join(dict.fromkeys(filter(None, parts)))
    return result
