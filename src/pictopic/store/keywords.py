"""The catalogue's keywords, and which photo carries which."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids, Mask, distinct, is_among
from pictopic.keywords import Keyword, fold_path, merge_keywords
from pictopic.store.changes import Changes, Column
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.decisions import Decisions
from pictopic.store.replay import Replay, Step
from pictopic.store.terms import Terms, parse_levels, to_column
from pictopic.store.written import Origins, Written

# Where a photo's keywords came from. Keyword tables use their own, positive, ids.
FROM_FILE = 0
FROM_CALLER = -1
_FROM_DECISIONS = 1 << 40  # listed last

_PHOTOS_AT_ONCE = 5000
_FEW_TERMS = 20  # for more, the column of all is kept
_KEYWORDS = Column("keyword_id", "NOT overruled", "tags", "photo_id")
_TERMS = Column("term_id", table="carried", photo="photo_id")
# A flat keyword gives way to a path that ends in its name.
_MAY_BE_HIDDEN = """(overruled OR EXISTS (
    SELECT 1 FROM keywords JOIN terms AS flat ON flat.id = term_id JOIN terms AS other USING (name)
    WHERE keywords.id = keyword_id AND flat.parent_id IS NULL AND other.parent_id IS NOT NULL))"""


class _Tag(NamedTuple):
    source: int
    position: int
    keyword: Keyword
    overruled: bool


class _History(NamedTuple):
    """All that a photo's keywords follow from, apart from the merges."""

    photo_id: int
    tags: list[_Tag]
    origins: Origins | None
    steps: list[Step]

    @property
    def in_file(self) -> list[Keyword]:
        return [tag.keyword for tag in self.tags if tag.source == FROM_FILE]

    @property
    def given(self) -> list[Keyword]:
        """Its keywords before any decision."""
        own = self.origins.before_decisions(self.in_file) if self.origins else self.in_file
        others = [t.keyword for t in self.tags if t.source not in (FROM_FILE, _FROM_DECISIONS)]
        merged = set(map(fold_path, merge_keywords(own + others)))
        return [each for each in dict.fromkeys(own + others) if fold_path(each) in merged]


class Keywords(Terms):
    def __init__(self, database: Database, decisions: Decisions, changes: Changes) -> None:
        super().__init__(database)
        self._decisions, self._changes = decisions, changes
        self.written = Written(database)

    def set(self, source: int, keywords: Mapping[int, Iterable[Keyword]]) -> None:
        """Replace what one source says of these photos."""
        carried = {photo_id: list(some) for photo_id, some in keywords.items()}
        if source == FROM_FILE:
            self._work_out_what_was_written(carried)
        self._write(source, carried)
        others = self._db.ids(
            f"SELECT photo_id FROM written WHERE photo_id IN {ID_LIST}"
            f" UNION SELECT photo_id FROM tags WHERE photo_id IN {ID_LIST} AND {_MAY_BE_HIDDEN}",
            *[id_list(carried)] * 2,
        )
        self.apply_decisions({*self._decisions.bearing_on(carried), *others.tolist()})

    def clear(self, source: int) -> None:
        photo_ids = self._db.ids("SELECT DISTINCT photo_id FROM tags WHERE source = ?", source)
        self.set(source, dict.fromkeys(photo_ids.tolist(), ()))

    def apply_decisions(self, photo_ids: Iterable[int]) -> list[int]:
        """Work out the photos' keywords and verdicts anew. Returns those whose keywords change."""
        replay = self._decisions.replay()
        return [photo for some in self._histories(photo_ids) for photo in self._apply(some, replay)]

    def apply_all_decisions(self) -> None:
        photo_ids = self._db.ids(
            "SELECT photo_id FROM decisions WHERE photo_id IS NOT NULL UNION SELECT photo_id"
            f" FROM tags WHERE source = {_FROM_DECISIONS} OR {_MAY_BE_HIDDEN}"
        )
        self.apply_decisions(photo_ids.tolist())

    def _apply(self, histories: Sequence[_History], replay: Replay) -> list[int]:
        term_id = cache(self.term_id)
        gained, verdicts, merges, hidden, flips, changed = {}, {}, {}, [], [], []
        for history in histories:
            photo, tags = history.photo_id, history.tags
            outcome = replay.run(history.given, history.steps)
            kept = dict.fromkeys(fate.now for fate in outcome.kept)
            shown = merge_keywords(kept)
            paths = set(map(fold_path, shown))
            visible = {keyword for keyword in kept if fold_path(keyword) in paths}
            given = [tag for tag in tags if tag.source != _FROM_DECISIONS]
            flips += [
                (not tag.overruled, photo, tag.source, tag.position)
                for tag in given
                if tag.overruled == (tag.keyword in visible)
            ]
            tagged = {tag.keyword for tag in given}
            gained[photo] = [keyword for keyword in kept if keyword not in tagged]
            hidden += [
                (True, photo, _FROM_DECISIONS, position)
                for position, keyword in enumerate(gained[photo])
                if keyword not in visible
            ]
            verdicts[photo] = {term_id(path): applies for path, applies in outcome.verdicts.items()}
            merges[photo] = outcome.merges
            if visible != {tag.keyword for tag in tags if not tag.overruled}:
                changed.append(photo)
            self._forget_stale_origins(history, replay)
        self._write(_FROM_DECISIONS, gained)
        sql = "UPDATE tags SET overruled = ? WHERE photo_id = ? AND source = ? AND position = ?"
        self._db.run_many(sql, flips + hidden)
        self._decisions.note_outcomes(verdicts, merges)
        return changed

    def _forget_stale_origins(self, history: _History, replay: Replay) -> None:
        """A written keyword that was undone and has left the file is news if it comes back."""
        if not (origins := history.origins):
            return
        in_file = {fold_path(keyword) for keyword in history.in_file}
        written = {
            keyword: sources
            for keyword, sources in origins.written.items()
            if fold_path(keyword) in in_file
            or any(fate.now == keyword for fate in replay.run(sources, history.steps).kept)
        }
        if written != origins.written:
            self.written.set({history.photo_id: origins._replace(written=written)})

    def note_written(self, photo_ids: Collection[int]) -> None:
        """Their files now hold their keywords. Those from tables become the files' own."""
        replay = self._decisions.replay()
        for histories in self._histories(photo_ids):
            origins = {
                each.photo_id: Origins.of(given := each.given, replay.run(given, each.steps).kept)
                for each in histories
            }
            self.written.set(origins)
            self.set(FROM_FILE, {photo: each.written for photo, each in origins.items()})

    def _work_out_what_was_written(self, in_files: Mapping[int, Sequence[Keyword]]) -> None:
        """For sidecars written in format 1: the state of the photo that is nearest to its file."""
        replay = self._decisions.replay()
        for histories in self._histories(self.written.unrecorded(in_files)):
            for each in histories:
                given, now = each.given, {fold_path(k) for k in in_files[each.photo_id]}
                actions = replay.run(given, each.steps).merges
                actions |= {step.position[0] for step in each.steps}
                states = [
                    Origins.of(given, replay.run(given, each.steps, (action + 1, 0)).kept)
                    for action in sorted({0, *actions}, reverse=True)
                ]
                misfits = [len(now ^ {fold_path(k) for k in state.written}) for state in states]
                self.written.set({each.photo_id: states[misfits.index(min(misfits))]})

    def _histories(self, photo_ids: Iterable[int]) -> Iterator[list[_History]]:
        ids = sorted(set(photo_ids))
        for start in range(0, len(ids), _PHOTOS_AT_ONCE):
            some = ids[start : start + _PHOTOS_AT_ONCE]
            tags, origins = self._tags(some), self.written.of(some)
            steps = self._decisions.own_steps(some)
            yield [_History(id_, tags[id_], origins.get(id_), steps[id_]) for id_ in some]

    def _write(self, source: int, keywords: Mapping[int, Iterable[Keyword]]) -> None:
        keyword_id = cache(self._keyword_id)
        rows = [
            (photo_id, source, position, keyword_id(keyword))
            for photo_id, carried in keywords.items()
            for position, keyword in enumerate(carried)
        ]
        sql = f"DELETE FROM tags WHERE source = ? AND photo_id IN {ID_LIST}"
        self._db.run(sql, source, id_list(keywords))
        self._db.run_many("INSERT INTO tags VALUES (?, ?, ?, ?, 0)", rows)
        self._changes.note(keywords)
        self._db.raise_revision()

    def _keyword_id(self, keyword: Keyword) -> int:
        levels = json.dumps(keyword, ensure_ascii=False)
        found = self._db.value("SELECT id FROM keywords WHERE levels = ?", levels)
        if found is None:
            terms = [self.term_id(keyword[:depth]) for depth in range(1, len(keyword) + 1)]
            sql = "INSERT INTO keywords (levels, term_id) VALUES (?, ?) RETURNING id"
            found = self._db.value(sql, levels, terms[-1])
            rows = ((term, found) for term in terms)
            self._db.run_many("INSERT INTO keyword_terms VALUES (?, ?)", rows)
        return int(found)

    def drop_unused(self) -> None:
        self._db.raise_revision()
        self._db.run("DELETE FROM keywords WHERE id NOT IN (SELECT keyword_id FROM tags)")
        self._drop_unused_terms()

    def of(self, photo_ids: Iterable[int]) -> dict[int, tuple[Keyword, ...]]:
        """The keywords of those of the photos that have any."""
        return {
            photo_id: merge_keywords(tag.keyword for tag in tags)
            for photo_id, tags in self._tags(photo_ids, "NOT overruled").items()
        }

    def in_files(self, photo_ids: Iterable[int]) -> dict[int, list[Keyword]]:
        """As the photos' files or sidecars have them."""
        tags = self._tags(photo_ids, f"source = {FROM_FILE}")
        return {photo_id: [tag.keyword for tag in some] for photo_id, some in tags.items()}

    def _tags(self, photo_ids: Iterable[int], where: str = "1") -> dict[int, list[_Tag]]:
        rows = self._db.run(
            "SELECT photo_id, source, position, levels, overruled"
            f" FROM tags JOIN keywords ON id = keyword_id WHERE photo_id IN {ID_LIST} AND {where}"
            " ORDER BY photo_id, source, position",
            id_list(photo_ids),
        )
        tags = defaultdict(list)
        for photo_id, source, position, levels, overruled in rows:
            tags[photo_id].append(_Tag(source, position, parse_levels(levels), overruled))
        return tags

    def in_use(self) -> dict[Keyword, int]:
        """Each keyword with its number of listed photos, the commonest first."""
        counts = self._changes.counts(_KEYWORDS)
        rows = self._db.run(
            f"SELECT id, levels FROM keywords WHERE id IN {ID_LIST}", id_list(counts)
        )
        rows.sort(key=lambda row: (-counts[row[0]], row[0]))
        return {parse_levels(levels): counts[keyword_id] for keyword_id, levels in rows}

    def counts(self) -> dict[int, int]:
        """For each term id, the listed photos that carry it or a keyword below it."""
        return self._changes.counts(_TERMS)

    def on_at_least(self, photos: int) -> list[int]:
        """The ids of the terms that so many listed photos carry."""
        ids = self._db.ids(
            "SELECT id FROM terms WHERE ?1 = (SELECT count(*) FROM (SELECT DISTINCT photo_id"
            " FROM carried JOIN photos ON photos.id = photo_id"
            " WHERE term_id = terms.id AND listed LIMIT ?1))",
            photos,
        )
        return list(ids.tolist())

    def photos_unlike_their_files(self) -> Ids:
        """Those with a keyword that their file lacks, or without one that it has."""
        has_file = "+photo_id IN (SELECT id FROM photos WHERE stamp IS NOT NULL)"
        return self._db.ids(
            f"SELECT photo_id FROM tags WHERE overruled AND source = {FROM_FILE}"
            f" UNION SELECT photo_id FROM tags AS given WHERE source != {FROM_FILE}"
            f" AND NOT overruled AND {has_file}"
            " AND NOT EXISTS (SELECT 1 FROM tags WHERE photo_id = given.photo_id"
            f" AND source = {FROM_FILE} AND +keyword_id = given.keyword_id)"
            " UNION SELECT photo_id FROM written WHERE origins IS NULL"
        )

    def pairs(self, photo_ids: Ids | None = None) -> tuple[Ids, Ids]:
        """Each photo id with each term id that it carries, once."""
        return self._changes.pairs(_TERMS, photo_ids)

    def pairs_in_parts(self) -> Iterator[tuple[Ids, Ids]]:
        return self._changes.pairs_in_parts(_TERMS)

    def have(self, photo_ids: Ids, term_ids: Ids) -> tuple[Mask, Mask]:
        """For each photo and its term: whether that is one of its keywords, and `has_already`."""
        terms, asked = distinct(term_ids).tolist(), photo_ids << 32 | term_ids

        def found(sql: str, among: Sequence[int]) -> Mask:
            return is_among(asked, np.sort(self._db.ids(sql, id_list(among))))

        pairs = "SELECT photo_id << 32 | term_id FROM"
        if len(terms) > _FEW_TERMS:
            carried = self._changes.has(_TERMS, photo_ids, term_ids)
        else:
            carried = found(f"{pairs} carried WHERE term_id IN {ID_LIST}", terms)
        sql = f"SELECT DISTINCT parent_id FROM terms WHERE parent_id IN {ID_LIST}"
        parents = self._db.ids(sql, id_list(terms))
        own = carried & ~np.isin(term_ids, parents, kind="table")
        own |= found(
            f"{pairs} keywords JOIN tags ON keyword_id = id"
            f" WHERE NOT overruled AND term_id IN {ID_LIST}",
            parents.tolist(),
        )
        as_namesake = found(
            "SELECT photo_id << 32 | flat.id FROM terms AS flat"
            " CROSS JOIN terms AS other USING (name) CROSS JOIN carried ON term_id = other.id"
            f" WHERE flat.id IN {ID_LIST} AND flat.parent_id IS NULL AND other.id != flat.id",
            terms,
        )
        return own, carried | as_namesake

    def photos_with(self, *term_ids: int) -> Ids:
        """The photos that carry any of the terms, or a keyword below one. Some may repeat."""
        sql = f"SELECT photo_id FROM carried WHERE term_id IN {ID_LIST}"
        return self._db.ids(sql, id_list(term_ids))

    def some_photos_with(self, term_id: int, limit: int) -> Ids:
        return self._db.ids(
            "SELECT photo_id FROM carried WHERE term_id = ? LIMIT ?", term_id, limit
        )

    def photos_concerned(self, branch: Keyword, *, by_name: bool = False) -> Ids:
        """Those that a merge of a branch may change, in their keywords or their verdicts."""
        return self._db.ids(
            "WITH RECURSIVE branch (id) AS"
            f" (SELECT id FROM terms WHERE {'name' if by_name else 'path'} = ?"
            " UNION SELECT terms.id FROM terms JOIN branch ON parent_id = branch.id)"
            " SELECT photo_id FROM keywords JOIN tags ON keyword_id = id WHERE term_id IN branch"
            " UNION SELECT photo_id FROM verdicts WHERE term_id IN branch",
            to_column(branch),
        )

    def any(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM tags WHERE NOT overruled LIMIT 1"))
