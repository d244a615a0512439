"""Tell each keyword's kind from what predicts it: looks, the time of capture, or nothing."""

from typing import Any, NamedTuple, Self

import numpy as np

from pictopic.arrays import AnyFloats, Codes, Ids, Mask
from pictopic.relevance.kind_evidence import Looks, Runs
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.tags import Tags
from pictopic.relevance.traits import HOUSEKEEPING, OCCASION, PERSON, SUBJECT, UNTOLD

_EVERYWHERE = 0.9  # of all photos
_COMMON_SHARE, _COMMON_PHOTOS = 0.05, 20  # enough to be sure that nothing predicts a keyword
_OFTEN_ALONE = 0.3
_IN_BULK, _FILLS_SHOOTS, _PATCHY = 0.8, 0.75, 0.25  # coverage
_SOME_FRAMES = 0.5  # coverage
_NAMED, _FAINT, _PLAIN = 0.4, 1.5, 2.0  # standard deviations
_LOOKS_BEHIND = 0.35  # how much less than the shoot they explain of an occasion
_SEEN, _TIMED = 3.0, 2.3  # standard errors
_ENOUGH_SHOOTS = 4
_HARDLY_TIMED, _HARDLY_COVERED = 1.3, 0.06  # below either, time is no help
_USUAL, _STAMPED = 0.65, 0.97  # of the keyworded photos


class Hints(NamedTuple):
    """What is known of each keyword apart from its photos."""

    kinds: Codes
    """By its owner, its branch or the field that it came from; else `UNTOLD`."""
    parents: Ids
    """The column of its parent, or -1."""
    maybe_person: Mask
    """It is written like a name, and is on photos of people."""
    maybe_place: Mask
    """It reads like a place or a trip."""
    common_noun: Mask
    """It is an everyday subject, or close to one in meaning."""

    @classmethod
    def none(cls, count: int) -> Self:
        no = np.zeros(count, np.bool_)
        return cls(np.full(count, UNTOLD, np.int8), np.full(count, -1), no, no, no)


class Division(NamedTuple):
    """Which model has each keyword. That of subjects also has those of doubtful kind."""

    kinds: Codes
    in_bulk: Mask
    """It went on whole shoots at once."""
    meaningful: Mask
    """Its name or its photos' times show that it is no housekeeping, whatever their looks."""


class _Facts(NamedTuple):
    """An entry for each keyword."""

    everywhere: Mask
    in_bulk: Mask
    widely: Mask
    """It is also on photos that nobody keyworded by hand."""
    common: Mask
    rate: AnyFloats
    runs: Runs
    looks: Looks

    @classmethod
    def of(
        cls, space: Space, vectors: Rows, tags: Tags, circumstances: Circumstances, hints: Hints
    ) -> Self:
        """A keyword is compared with the keyworded photos.

        If it is often the only one on its photo, as a preset is, it is compared with all photos.
        """
        carried, all_photos = tags.carried, np.ones(len(vectors), np.bool_)
        counts, accepted = carried.sum(axis=0), (carried * tags.decided).sum(axis=0)
        # A preset is still one after it was removed from some photos.
        everywhere = carried.maximum(tags.decided).sum(axis=0) >= _EVERYWHERE * len(vectors)
        everywhere &= accepted < counts / 2
        telling = ~everywhere & ~np.isin(hints.kinds, [PERSON, HOUSEKEEPING])
        has_company = tags.given @ telling.astype(np.float32) > 1
        overall = Runs.of(carried, circumstances, all_photos)
        in_bulk = overall.coverage > _IN_BULK
        widely = in_bulk | (has_company @ carried < (1 - _OFTEN_ALONE) * counts)

        keyworded = tags.given_any(telling & ~widely)
        if keyworded.sum() < _COMMON_SHARE * tags.given_any(telling).sum():
            keyworded = tags.given_any(telling)
        narrow = Runs.of(carried, circumstances, keyworded)
        runs = Runs._make(np.where(widely, *pair) for pair in zip(overall, narrow, strict=True))
        looks = Looks.of(space, vectors, carried, circumstances.shoots, [all_photos, keyworded])
        return cls(
            everywhere,
            in_bulk,
            widely,
            counts >= max(_COMMON_PHOTOS, _COMMON_SHARE * keyworded.sum()),
            (counts / np.where(widely, len(vectors), max(keyworded.sum(), 1))).clip(1e-6, 0.98),
            runs._replace(coverage=np.maximum(runs.coverage, narrow.coverage)),
            Looks._make(np.where(widely, *looks)),
        )


def tell_kinds(
    space: Space, vectors: Rows, tags: Tags, circumstances: Circumstances, hints: Hints
) -> Division:
    """Each keyword's kind is that of the first rule that fits."""
    facts = _Facts.of(space, vectors, tags, circumstances, hints)
    runs, looks = facts.runs, facts.looks
    seen, timed = looks.significance > _SEEN, runs.significance > _TIMED
    few_shoots, fills_shoots = looks.shoots < _ENOUGH_SHOOTS, runs.coverage > _FILLS_SHOOTS
    # Few shoots cannot show that looks play no part, so the name has to. A taught word is exempt.
    unnamed = few_shoots & (looks.by_name < _FAINT) & (tags.given.sum(axis=0) > 0)
    everyday = hints.common_noun & ~facts.widely
    drifts = (runs.significance > _HARDLY_TIMED) & (runs.coverage > _HARDLY_COVERED)
    # What the owner gives most photos, one by one, the bare ones will get too.
    mostly = ~facts.widely & (facts.rate > _USUAL) & runs.dated
    # The Eiffel Tower, or a California quail: plain to see, and on just some frames of a shoot.
    landmark = seen & (looks.by_name > _PLAIN) & (runs.coverage < _SOME_FRAMES)
    meaningful = everyday | hints.maybe_place | timed
    rules: list[tuple[Mask, Any]] = [
        (hints.kinds != UNTOLD, hints.kinds),
        (facts.everywhere, HOUSEKEEPING),
        (hints.maybe_person & (runs.coverage < _SOME_FRAMES), PERSON),
        (hints.common_noun & (seen | (looks.by_name > _NAMED)), SUBJECT),
        (hints.maybe_place & runs.dated & ~landmark, OCCASION),
        (everyday & ~fills_shoots, SUBJECT),
        (fills_shoots & (runs.coverage > looks.coverage(facts.rate) + _LOOKS_BEHIND), OCCASION),
        (fills_shoots & unnamed, OCCASION),
        (seen, SUBJECT),
        (timed & ~few_shoots, OCCASION),
        (unnamed & ((runs.coverage > _PATCHY) | runs.untested | mostly), OCCASION),
        (facts.common & (drifts | (mostly & (facts.rate < _STAMPED))), OCCASION),
        (facts.common & ~meaningful, HOUSEKEEPING),
    ]
    kinds = np.select([applies for applies, _ in rules], [kind for _, kind in rules], SUBJECT)
    unsure = (few_shoots | (kinds == OCCASION)) & (hints.kinds == UNTOLD)
    sure = ~few_shoots | (hints.kinds != UNTOLD)
    kinds = _like_siblings(kinds, unsure, sure, hints.parents)
    return Division(kinds.astype(np.int8), facts.in_bulk, meaningful)


def _like_siblings(kinds: Ids, unsure: Mask, sure: Mask, parents: Ids) -> Ids:
    """An unsure keyword takes the kind that three in four of the sure ones in its branch have."""
    votes = np.zeros((len(kinds) + 1, HOUSEKEEPING + 1))
    sure = sure & (parents >= 0)
    np.add.at(votes, (parents[sure], kinds[sure]), 1)
    votes = votes[parents]
    agreed = votes.max(axis=1) >= np.maximum(2, 0.75 * votes.sum(axis=1))
    return np.where(unsure & agreed, votes.argmax(axis=1), kinds)
