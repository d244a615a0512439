"""What a photo's decisions make of its keywords. docs/keywords.md states the rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pictopic.keywords import Keyword, Kind, fold_path, is_within, with_parents

Match = Literal["path", "path or flat", "branch", "name"]
"""What `dropped` covers.

- path: that keyword
- path or flat: also the flat keyword of its name, which is how some programs write it back
- branch: also all below it
- name: every keyword of that name, as in format 1
"""

Position = tuple[int, int]
"""An action's id, and a decision's place within it."""

_START, _END = (0, 0), (1 << 62, 0)


class Decision(NamedTuple):
    """An addition or a removal. With both parts it is a merge, which holds for every photo."""

    photo_id: int | None
    dropped: Keyword | None
    """As it is compared."""
    gained: Keyword | None
    match: Match = "path"
    kind: Kind | None = None
    """With this, nothing is removed: the branch in `dropped` is of that kind."""


class Step(NamedTuple):
    position: Position
    decision: Decision


@dataclass(slots=True)
class Fate:
    """What became of one keyword."""

    given: Keyword | None
    """None if a decision added it."""
    now: Keyword


class Outcome(NamedTuple):
    kept: list[Fate]
    verdicts: dict[Keyword, bool]
    """The keywords that were ruled in or out, as they are compared."""
    merges: set[int]
    """The ids of the actions whose merges took part."""


class Replay:
    """A keyword meets only the merges that name it, so other merges cost nothing."""

    def __init__(
        self,
        merges_naming: Callable[[Keyword], Sequence[Step]],
        paths_named: Callable[[str], Sequence[Keyword]],
    ) -> None:
        self._merges_naming, self._paths_named = merges_naming, paths_named

    def run(self, given: Iterable[Keyword], own: Iterable[Step], end: Position = _END) -> Outcome:
        kept = [Fate(keyword, keyword) for keyword in given]
        rejected: set[Keyword] = set()
        merges: set[int] = set()
        last = _START
        for position, decision in [*(step for step in own if step.position < end), (end, None)]:
            for fate in kept:
                fate.now = self._follow(fate.now, last, position, merges)
            moved = ((path, self._follow(path, last, position, merges)) for path in rejected)
            # That a photo shows no tiger does not mean that it shows no cat.
            rejected = {fold_path(now) for path, now in moved if not is_within(path[:-1], now)}
            last = position
            if decision and decision.gained:
                path = fold_path(decision.gained)
                if len(path) > 1:  # it takes the place of its bare name
                    kept = [fate for fate in kept if fold_path(fate.now) != path[-1:]]
                kept.append(Fate(None, decision.gained))
                rejected.discard(path)
            elif decision and (dropped := decision.dropped):
                kept = [fate for fate in kept if not _covers(dropped, decision.match, fate.now)]
                if decision.match != "branch":
                    rejected.add(dropped)
                if decision.match == "name":
                    rejected.update(self._paths_named(dropped[0]))
        if rejected:
            rejected -= with_parents(fate.now for fate in kept)
        confirmed = {fold_path(fate.now): True for fate in kept if fate.given is None}
        return Outcome(kept, dict.fromkeys(rejected, False) | confirmed, merges)

    def after_merges(self, keyword: Keyword, since: Position) -> Keyword:
        return self._follow(keyword, since, _END, set())

    def _follow(
        self, keyword: Keyword, after: Position, before: Position, merges: set[int]
    ) -> Keyword:
        while step := next((s for s in self._merges_naming(keyword) if after < s.position), None):
            if step.position >= before:
                break
            keyword, after = _merged(keyword, step.decision), step.position
            merges.add(after[0])
        return keyword


def _covers(dropped: Keyword, match: Match, keyword: Keyword) -> bool:
    if match == "branch":
        return is_within(keyword, dropped)
    path = fold_path(keyword)
    if match == "name":
        return path[-1:] == dropped
    return path == dropped or (match == "path or flat" and path == dropped[-1:])


def _merged(keyword: Keyword, merge: Decision) -> Keyword:
    source, target = merge.dropped or (), merge.gained or ()
    if merge.match == "name":
        level = fold_path(keyword).index(source[0])
        return (keyword[:level] if len(target) == 1 else ()) + target + keyword[level + 1 :]
    if is_within(target[:-1], source) and is_within(keyword, target):
        return keyword  # a branch moves down into a keyword that it holds
    return target + keyword[len(source) :]
