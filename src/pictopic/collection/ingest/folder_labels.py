"""Give photos the folders that they lie in as a keyword, as in a data set sorted by class."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath

from pictopic.keywords import Keyword, make_keyword
from pictopic.store import Store
from pictopic.store.tag_tables import FOLDER_LABELS, Source, TableRow


def update_folder_labels(store: Store, folders: Sequence[str], wanted: bool | None) -> None:
    """`wanted` starts or ends it for these folders. A photo that moves changes its label."""
    tables = store.tag_tables
    with store.transaction():
        table = next(iter(tables.of_kind(FOLDER_LABELS)), None)
        if table is None and not wanted:
            return
        table = table or tables.add(Source("", FOLDER_LABELS, {}))
        roots = set(table.folders)
        if wanted is not None:
            roots = roots.union(folders) if wanted else roots.difference(folders)
        now = table._replace(folders=sorted(roots), layout=store.identities.layout)
        if not roots:
            tables.delete(table.id)
        elif now != table:
            label = cache(_label)
            rows = {
                str(photo.id): TableRow(label(os.path.dirname(photo.path), root), 0, (photo.id,))
                for root in now.folders  # the innermost of nested folders wins
                for photo in store.photos.under(root)
            }
            tables.replace_rows(table.id, tables.rows(table.id), rows)
            tables.save(now)


def _label(folder: str, root: str) -> tuple[Keyword, ...]:
    names = "|".join(PurePath(folder).relative_to(root).parts)
    keyword = make_keyword(os.fsencode(names).decode(errors="replace").split("|"))
    return (keyword,) if keyword else ()
