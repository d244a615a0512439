"""Sorts short texts into labelled groups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from pictopic.corpus import TopicModel
from pictopic.encoders.sentences import SentenceEncoder
from pictopic.errors import PictopicError
from pictopic.snippets.batch import Batch
from pictopic.snippets.hierarchy import LINKAGES, agglomerate, cut
from pictopic.snippets.labels import WITH_TOPICS, WITHOUT_TOPICS, Candidate, Labeller, LabelWeights
from pictopic.snippets.reading import (
    analyzer_for,
    check_topics,
    choice,
    clean,
    encoder_for,
    refuse_one_string,
)
from pictopic.snippets.similarity import mixed_similarity, thesis_similarity

METHODS = ("mixed", "terms", "ht")
MAX_TEXTS = 40_000  # their similarities take 6.4 GB
NO_TEXT = "(no text)"
OTHER_TOPICS = "Other topics"
_FEW_TO_LIST = 3

# For any texts, and for the results of one search. Those part by sense, which is finer.
_THRESHOLDS = {"mixed": (0.45, 0.58), "terms": (0.015, 0.05), "ht": (0.03, 0.08)}


@dataclass(frozen=True)
class Cluster:
    """`members` are positions in the list of texts. `candidates` are ranked, best first.

    `other` marks the leftovers, which have nothing in common.
    """

    label: str
    members: list[int]
    candidates: list[Candidate] = field(default_factory=list, repr=False)
    other: bool = False


def cluster(
    texts: Sequence[str],
    *,
    query: str = "",
    method: str = "mixed",
    topics: TopicModel | None = None,
    linkage: str = "average",
    threshold: float | None = None,
    min_size: int | None = None,
    label_weights: LabelWeights | None = None,
    language: str | None = None,
    encoder: SentenceEncoder | str | None = None,
) -> list[Cluster]:
    """Every text in exactly one cluster, largest cluster first, and the leftovers last.

    `query` is what the texts were found by; words that nearly all of them share count as the query
    anyway. Clusters merge while their similarity is at least `threshold`. Those with fewer texts
    than `min_size` are the leftovers.
    """
    method, linkage = choice(method, METHODS, "method"), choice(linkage, LINKAGES, "linkage")
    check_topics(method, topics)
    refuse_one_string(texts)
    copies: dict[str, list[int]] = defaultdict(list)
    for position, text in enumerate(map(clean, texts)):
        copies[text if any(map(str.isalnum, text)) else ""].append(position)
    empty = [Cluster(NO_TEXT, copies.pop(""))] if "" in copies else []
    if len(distinct := list(copies)) > MAX_TEXTS:
        raise PictopicError(
            f"{len(distinct):,} texts are too many to cluster at once; the limit is {MAX_TEXTS:,}"
        )
    if not distinct:
        return empty

    analyzer = analyzer_for(distinct, language, topics)
    encoder = encoder_for(encoder, analyzer.language) if method == "mixed" else None
    batch = Batch(distinct, analyzer, topics, query, encoder)
    if method == "mixed":
        merges = agglomerate(mixed_similarity(batch), linkage)
    else:
        merges = agglomerate(thesis_similarity(batch), linkage)
        label_weights = label_weights or (WITH_TOPICS if topics else WITHOUT_TOPICS)

    def positions(group: list[int]) -> list[int]:
        return sorted(position for member in group for position in copies[distinct[member]])

    groups = cut(merges, _usual_threshold(method, batch) if threshold is None else threshold)
    groups.sort(key=lambda group: -len(positions(group)))
    if min_size is None:
        min_size = _usual_min_size(len(distinct), threshold) if method == "mixed" else 1
    small = [group for group in groups if len(positions(group)) < min_size]
    # One leftover says more under its own label, and so do a few texts that are all there is.
    if len(small) <= (_FEW_TO_LIST if small == groups else 1):
        small = []
    groups = groups[: len(groups) - len(small)]
    other = [Cluster(OTHER_TOPICS, positions(list(chain(*small))), other=True)] if small else []
    labels = Labeller(batch, groups, label_weights).labels(c.label for c in other) if groups else []
    labelled = [
        Cluster(label, positions(group), candidates)
        for group, (label, candidates) in zip(groups, labels, strict=True)
    ]
    return labelled + other + empty


def label_groups(
    texts: Sequence[str],
    groups: Sequence[Sequence[int]],
    *,
    query: str = "",
    topics: TopicModel | None = None,
    label_weights: LabelWeights | None = None,
    language: str | None = None,
    encoder: SentenceEncoder | str | None = None,
) -> list[Cluster]:
    """Labels for groups that were made elsewhere. Each is a list of positions in `texts`."""
    if not (groups and all(groups)):
        raise PictopicError("labelling needs groups, each with at least one text")
    refuse_one_string(texts)
    cleaned, members = list(map(clean, texts)), list(map(list, groups))
    if not all(0 <= member < len(texts) for group in members for member in group):
        raise PictopicError(f"a group holds a position outside the {len(texts):,} texts")
    analyzer = analyzer_for(cleaned, language, topics)
    encoder = None if label_weights else encoder_for(encoder, analyzer.language)
    batch = Batch(cleaned, analyzer, topics, query, encoder)
    labels = Labeller(batch, members, label_weights).labels()
    return [
        Cluster(label or NO_TEXT, group, candidates)
        for group, (label, candidates) in zip(members, labels, strict=True)
    ]


def _usual_min_size(texts: int, threshold: float | None) -> int:
    """3 among 100 texts, 7 among 2,000. Whoever sets a threshold may be after small clusters."""
    return max(2, round(texts**0.25)) if threshold is None else 2


def _usual_threshold(method: str, batch: Batch) -> float:
    threshold = _THRESHOLDS[method][bool(batch.query_stems)]
    if method != "mixed":
        return threshold
    # Few texts have few neighbours to draw them together, and so need a lower bar.
    return threshold * float(np.interp(np.log(len(batch)), np.log([6, 16, 100]), [0.62, 0.78, 1]))
