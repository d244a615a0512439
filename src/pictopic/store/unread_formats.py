"""How many pictures the scans passed over for their format."""

import os
from collections.abc import Mapping

from pictopic.store.database import Database


class UnreadFormats:
    def __init__(self, database: Database) -> None:
        self._db = database

    def replace(self, root: str, counts: Mapping[tuple[str, str], int]) -> None:
        """`counts` are by suffix and by folder below `root`, as a walk gives them."""
        prefix = os.fsencode(os.path.join(root, ""))
        sql = "DELETE FROM unread_formats WHERE substr(folder, 1, ?) = ?"
        self._db.run(sql, len(prefix), prefix)
        rows = (
            (prefix + os.fsencode(folder.replace("/", os.sep)), suffix, files)
            for (folder, suffix), files in counts.items()
        )
        self._db.run_many("INSERT INTO unread_formats VALUES (?, ?, ?)", rows)

    def counts(self) -> dict[str, int]:
        """By suffix, the commonest first, in the folders that are still indexed."""
        rows = self._db.run(
            "SELECT suffix, sum(files) FROM unread_formats WHERE EXISTS"
            " (SELECT 1 FROM volumes WHERE is_root AND substr(folder, 1, length(path)) = path)"
            " GROUP BY suffix ORDER BY 2 DESC, suffix"
        )
        return dict(rows)
