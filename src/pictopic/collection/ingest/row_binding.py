"""Which photos a source's rows belong to, once photos may have changed their names.

A row finds its photo by name once. From then on it stays with the photo, until the source itself
shows that it has been brought up to the new names.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pictopic.collection.ingest.readers import Rows
from pictopic.store.tag_tables import Statement, TableRow

Named = Mapping[str, Sequence[int]]
"""The photos that each row's name fits now."""


def bind_rows(
    rows: Rows,
    earlier: Mapping[str, TableRow],
    named: Named,
    renumbered: Mapping[int, int],
    layout: int,
) -> dict[str, TableRow]:
    bound = {name: row for name, row in earlier.items() if row.photos or row.copies}
    rewritten = _written_for_new_names(rows, earlier, bound, named, renumbered)
    kept = {name: row for name, row in bound.items() if name in rows and name not in rewritten}
    has_a_row = {photo for row in kept.values() for photo in row.photos}
    result: dict[str, TableRow] = {}
    for name, (keywords, details) in rows.items():
        row, found = earlier.get(name), named.get(name, ())
        if row is None or name in rewritten:
            result[name] = TableRow(keywords, layout, tuple(found), (), details)
            continue
        if found:
            # A photo that was renamed into this row's name is not the one that it meant.
            free = [p for p in found if p not in has_a_row and renumbered.get(p, 0) <= row.since]
            own = row.photos or row.copies
            if free and (not own or set(own) & set(found)):
                row = row._replace(photos=(*row.photos, *free))
        result[name] = TableRow(keywords, row.since, row.photos, row.copies, details)
    _pass_on_copies(result, bound)
    return result


def _written_for_new_names(
    rows: Rows,
    earlier: Mapping[str, TableRow],
    bound: Mapping[str, TableRow],
    named: Named,
    renumbered: Mapping[int, int],
) -> set[str]:
    """The rows that mean the photo that now has their name, and not the one that had it.

    What a row says tells: it resembles what the source said of one of the two. Where it does
    not, the other rows decide.
    """
    if rows == {name: row.statement for name, row in earlier.items()}:
        return set()
    said: dict[int, set[object]] = defaultdict(set)
    for each in bound.values():
        for photo in each.photos + each.copies:
            said[photo].update(_claims(each.statement))
    leanings, unchanged, overall = {}, set(), 0.0
    for name, statement in rows.items():
        row, found = earlier.get(name), named.get(name, ())
        own = row.photos + row.copies if row else ()
        if set(own) & set(found) or not (own or any(p in said or p in renumbered for p in found)):
            continue
        claims = _claims(statement)
        now = max((_likeness(claims, said.get(photo, set())) for photo in found), default=0.0)
        leaning = now - (_likeness(claims, _claims(row.statement)) if row else 0.0)
        overall += leaning
        if row and found:
            leanings[name] = leaning
            if row.statement == statement:
                unchanged.add(name)
    return {
        name
        for name, leaning in leanings.items()
        if leaning > 0 or (leaning == 0 and (overall > 0 if name in unchanged else overall >= 0))
    }


def _claims(statement: Statement) -> set[object]:
    return {*statement.keywords, *filter(None, [statement.details])}


def _likeness(claims: set[object], others: set[object]) -> float:
    return len(claims & others) / len(claims | others) if claims or others else 1.0


def _pass_on_copies(rows: dict[str, TableRow], earlier: Mapping[str, TableRow]) -> None:
    """A copy has the rows of its original, until a row names the copy itself."""
    has_a_row = {photo for row in rows.values() for photo in row.photos}
    copies_of: dict[int, set[int]] = defaultdict(set)
    for row in earlier.values():
        for photo in row.photos:
            copies_of[photo].update(row.copies)
    for name, row in rows.items():
        if row.photos or row.copies:
            is_rebound = name not in earlier or not set(earlier[name].photos) <= set(row.photos)
            passed = sorted({copy for p in row.photos if is_rebound for copy in copies_of[p]})
            copies = tuple(copy for copy in (*row.copies, *passed) if copy not in has_a_row)
            if copies != row.copies:
                rows[name] = row._replace(copies=copies)
