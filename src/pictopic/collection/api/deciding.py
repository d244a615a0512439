"""The part of `Collection` that stores decisions, takes them back and writes them out."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from pictopic.collection.api.reviewing import Reviewing
from pictopic.collection.decisions import log
from pictopic.collection.decisions.deciding import Change, DecisionMaker, Ruling
from pictopic.collection.decisions.importing import import_decisions
from pictopic.collection.ingest.scan import Scan
from pictopic.errors import PictopicError
from pictopic.files import PathLike, Paths, several
from pictopic.store.decisions import Action
from pictopic.store.photos import State

if TYPE_CHECKING:
    from pictopic.collection.decisions.writing_back import SidecarReport
    from pictopic.media.sidecars import SidecarChange


class Deciding(Reviewing):
    _previews: Mapping[tuple[str | None, bool], "SidecarReport"] = {}

    def decide(self, rulings: Iterable[Ruling], label: str = "review") -> int:
        """Rule keywords in or out, as one action that `undo` takes back. Returns how many."""
        return DecisionMaker(self._store).rule(rulings, label)

    def add_keyword(self, keyword: str, paths: Paths) -> int:
        """Give photos a keyword, or accept it for them. `|` separates the levels of a hierarchy."""
        return self.decide(
            (Ruling(path, keyword, True) for path in several(paths)), f"add {keyword}"
        )

    def remove_keyword(self, keyword: str, paths: Paths) -> int:
        """Take a keyword from photos, or reject it for them, never to be suggested again."""
        return self.decide(
            (Ruling(path, keyword, False) for path in several(paths)), f"remove {keyword}"
        )

    def decide_suggestions(
        self,
        *,
        accept: bool,
        above: float,
        keyword: str | None = None,
        paths: Paths | None = None,
        words: Sequence[str] | PathLike | None = None,
    ) -> int:
        """Accept or reject every suggestion of at least this probability."""
        self._store.keywords.one_term(keyword or "")  # raises if it is ambiguous
        least = _checked_probability(above)
        rulings = [
            Ruling(photo.path, suggestion.levels, accept)
            for photo in self.suggest(paths, at_least=least, keyword=keyword, words=words)
            for suggestion in photo.suggestions
        ]
        return self.decide(rulings, f"{'accept' if accept else 'reject'} suggestions above {above}")

    def remove_wrong(self, *, above: float, keyword: str | None = None) -> int:
        """Remove every keyword that the audit calls wrong with at least this probability."""
        self._store.keywords.one_term(keyword or "")  # raises if it is ambiguous
        findings = self.audit(keyword=keyword, at_least=_checked_probability(above))
        rulings = [
            Ruling(each.path, each.levels, False) for each in findings if each.problem == "wrong"
        ]
        return self.decide(rulings, f"remove keywords wrong above {above}")

    def merge_keywords(self, keywords: str | Sequence[str], into: str) -> int:
        """Rename or move branches on every photo, also later ones. Returns how many change."""
        names = [keywords] if isinstance(keywords, str) else keywords
        return DecisionMaker(self._store).merge(names, into)

    def delete_keyword(self, keyword: str) -> int:
        """Take a keyword, and all below it, from every photo. Returns how many change."""
        return DecisionMaker(self._store).delete(keyword)

    def set_keyword_kind(self, keyword: str, kind: str) -> None:
        """Call a keyword, and those below it, a subject, an occasion, a person or housekeeping."""
        DecisionMaker(self._store).set_kind(keyword, kind)

    def undo(self) -> Action | None:
        """Take back the last action, and return it."""
        change = self.step_back()
        return change.action if change else None

    def redo(self) -> Action | None:
        """Bring back the action that was undone last, and return it."""
        change = self.step_forward()
        return change.action if change else None

    def step_back(self) -> Change | None:
        """`undo`, which also tells how many photos changed."""
        return DecisionMaker(self._store).undo()

    def step_forward(self) -> Change | None:
        """`redo`, which also tells how many photos changed."""
        return DecisionMaker(self._store).redo()

    def history(self, *, undone: bool = False) -> list[Action]:
        """The actions that stand, or those that can be redone; the oldest first."""
        return self._store.decisions.actions(undone=undone)

    def export_decisions(self, path: PathLike) -> int:
        return log.export(self._store, Path(path))

    def import_decisions(self, path: PathLike) -> tuple[int, list[str]]:
        """From an export or a backup. Returns how many were new, and what was left out."""
        return import_decisions(self._store, Path(path))

    def write_sidecars(
        self, *, apply: bool = False, embed: bool = False, plan: str | None = None
    ) -> "SidecarReport":
        """What XMP sidecars must change to hold the index's keywords; `apply` writes them.

        `embed` puts them inside the photos that can take them. Given a preview's `plan`, this
        gives or applies exactly that preview, or raises StalePreview and writes nothing.
        """
        from pictopic.collection.decisions.writing_back import write_sidecars

        if not apply and (kept := self._previews.get((plan, embed))):
            return kept  # so that turning a page reads no file
        store, progress = self._store, self._progress
        with store.sole_writer() if apply else nullcontext():
            reread = Scan(store, progress).reread
            report = write_sidecars(
                store, progress, apply=apply, embed=embed, plan=plan, reread=reread
            )
            if apply:
                written = (store.photos.at(str(each.photo), *State) for each in report.changes)
                log.back_up_written(store, [photo.id for photo in written if photo])
        self._previews = {} if apply else {(report.plan, embed): report}
        return report

    def first_sidecar_changes(self, count: int) -> "list[SidecarChange]":
        """The start of what `write_sidecars` would list, for which only `count` photos are read."""
        from pictopic.collection.decisions.writing_back import first_changes

        return first_changes(self._store, count)

    def sidecar_content(self, path: PathLike) -> bytes:
        """A photo's sidecar with the index's keywords and all its other metadata, unwritten."""
        from pictopic.collection.decisions.writing_back import sidecar_contents

        return sidecar_contents(self._store)(path)


def _checked_probability(value: float) -> float:
    if not 0 < value <= 1:
        raise PictopicError(f"a probability lies above 0 and up to 1, such as 0.9; not {value}")
    return value
