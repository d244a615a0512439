"""Clustering snippets: `clustering.py ambient|labels|thesis|subjects|speed|large`.

`speed` needs the `bench` extra.
"""

import resource
import sys
import time
from collections import Counter
from itertools import product

import numpy as np
from text_sets import (
    TUNED_QUERIES,
    Query,
    RememberingEncoder,
    ambient,
    records,
    universal_topics,
    untuned_part,
)

from pictopic.encoders.sentences import ENGLISH_MODEL
from pictopic.evaluate.clustering import adjusted_rand_index, b_cubed
from pictopic.snippets import cluster, label_groups
from pictopic.snippets.batch import Batch
from pictopic.snippets.hierarchy import agglomerate, cut
from pictopic.snippets.labels import WITH_TOPICS, WITHOUT_TOPICS
from pictopic.snippets.reading import clean
from pictopic.snippets.similarity import thesis_similarity
from pictopic.text import Analyzer, sentences

THRESHOLDS = np.geomspace(0.002, 0.4, 40)


def numbered(groups, items) -> list[int]:
    numbers = {member: number for number, group in enumerate(groups) for member in group}
    return [numbers[item] for item in items]


def unpooled(clusters) -> list[list[int]]:
    """The leftovers are unassigned, and so each counts as a cluster of one."""
    return [g for c in clusters for g in ([[m] for m in c.members] if c.other else [c.members])]


def whole_and_rest(scores: list) -> str:
    return f"{np.mean(scores, 0).round(3)} ({np.mean(scores[TUNED_QUERIES:], 0).round(3)})"


def ambient_quality() -> None:
    settings = {
        "default": {},
        "default with topics": {"topics": universal_topics("en")},
        "terms": {"method": "terms"},
        "ht": {"method": "ht", "topics": universal_topics("en")},
    }
    encoder = RememberingEncoder()
    for name, options in settings.items():
        scores, pooled, sizes = [], [], []
        for query in ambient():
            clusters = cluster(query.snippets, language="en", encoder=encoder, **options)
            truth = list(query.judged.values())
            for kept, groups in (
                (scores, unpooled(clusters)),
                (pooled, [c.members for c in clusters]),
            ):
                found = numbered(groups, query.judged)
                kept.append((b_cubed(truth, found).f(), adjusted_rand_index(truth, found)))
            sizes.append((len(clusters), sum(len(c.members) for c in clusters if c.other)))
        print(f"{name}, F0.5 and ARI:", whole_and_rest(scores))
        print("  with the leftovers as one cluster:", whole_and_rest(pooled))
        print("  clusters and leftovers, median:", np.median(sizes, 0), "most:", np.max(sizes, 0))


def overlap(query: Query, groups: list[list[int]], labels: list[str]) -> np.ndarray:
    """Word precision, recall and F1 against the subtopic of most of a cluster's judged results.

    The query's words count on neither side. A cluster needs two judged results to be scored.
    """
    analyzer = Analyzer()

    def words(text: str) -> set[str]:
        return {*analyzer.stems(analyzer(text))} - {*analyzer.stems(analyzer(query.text))}

    scores = []
    for group, label in zip(groups, labels, strict=True):
        judged = Counter(query.judged[member] for member in group if member in query.judged)
        if judged.total() >= 2:
            ours, theirs = words(label), words(query.subtopics[judged.most_common(1)[0][0]])
            shared = len(ours & theirs)
            f1 = 2 * shared / max(len(ours) + len(theirs), 1)
            scores.append((shared / max(len(ours), 1), shared / max(len(theirs), 1), f1))
    return np.mean(scores, axis=0)


def frequent_terms(query: Query, group: list[int], count: int) -> str:
    analyzer = Analyzer()
    terms = Counter(term for member in group for term in analyzer(clean(query.snippets[member])))
    searched = analyzer.stems(analyzer(query.text))
    others = [
        term for term, _ in terms.most_common(20) if analyzer.stems([term])[0] not in searched
    ]
    return " ".join(others[:count])


def label_quality() -> None:
    encoder, scores = RememberingEncoder(), {}
    thesis = {
        "published weights": {"label_weights": WITHOUT_TOPICS},
        "with topics": {"label_weights": WITH_TOPICS, "topics": universal_topics("en")},
    }
    for number, query in enumerate(ambient()):
        everything = cluster(query.snippets, language="en", encoder=encoder)
        clusters = [c for c in everything if not c.other]
        groups = [c.members for c in clusters]
        labels = {"default": [c.label for c in clusters]}
        for name, options in thesis.items():
            labelled = label_groups(query.snippets, groups, language="en", **options)
            labels[name] = [c.label for c in labelled]
        for count in (1, 2):
            labels[f"{count} commonest terms"] = [frequent_terms(query, g, count) for g in groups]
        for name, texts in labels.items():
            scores.setdefault(name, []).append(overlap(query, groups, texts))
        if number >= TUNED_QUERIES and number % 3 == 0:
            print(
                f"{query.text}:", " | ".join(f"{c.label} ({len(c.members)})" for c in clusters[:7])
            )
    for name, values in scores.items():
        print(f"{name}, precision, recall and F1:", whole_and_rest(values))


def thesis_gain() -> None:
    """Each side gets its own best threshold."""
    for name, language in {"vietnamese": "vi", "searchsnippets": "en"}.items():
        everything, topics = records(f"snippets/{name}"), universal_topics(language)
        for part, rows in {"whole": everything, "rest": untuned_part(everything)}.items():
            batch = Batch([clean(row["text"]) for row in rows], topics.analyzer, topics, "")
            truth, items = [row["class"] for row in rows], range(len(rows))
            for label, options in {"terms": {"topic_share": 0}, "hidden topics": {}}.items():
                merges = agglomerate(thesis_similarity(batch, **options))
                best = max(b_cubed(truth, numbered(cut(merges, t), items)).f() for t in THRESHOLDS)
                print(f"{name}, {part}, {label}: F0.5 {best:.3f}")


def subjects() -> None:
    """Default settings on the sets whose classes are broad subjects."""
    for name, language in {"vietnamese": "vi", "searchsnippets": "en"}.items():
        everything, encoder = records(f"snippets/{name}"), RememberingEncoder(language)
        parts = {"whole": everything[:2000], "rest": untuned_part(everything)[:2000]}
        models = {"default": None, "with topics": universal_topics(language)}
        for (part, rows), (label, topics) in product(parts.items(), models.items()):
            truth, texts = [row["class"] for row in rows], [row["text"] for row in rows]
            clusters = cluster(texts, topics=topics, encoder=encoder)
            found = numbered(unpooled(clusters), range(len(rows)))
            print(
                f"{name}, {part}, {label}: {len(clusters)} clusters,"
                f" F0.5 {b_cubed(truth, found).f():.3f},"
                f" ARI {adjusted_rand_index(truth, found):.3f}"
            )


def speed() -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    queries, model = ambient(), SentenceTransformer(ENGLISH_MODEL, device="cpu")
    batches = [queries[n].snippets + queries[n + 1].snippets for n in range(0, 8, 2)]
    runs = {"pictopic": cluster, "BERTopic": lambda t: BERTopic(embedding_model=model).fit(t)}
    for name, run in runs.items():
        run(batches[0])
        start = time.perf_counter()
        for texts in batches[1:]:
            run(texts)
        print(f"{name}: {(time.perf_counter() - start) / 3:.2f} s for 200 snippets")


def large() -> None:
    """SearchSnippets and AMBIENT, filled up with sentences from CISI."""
    texts = [row["text"] for row in records("snippets/searchsnippets")]
    texts += [snippet for query in ambient() for snippet in query.snippets]
    texts += [s for row in records("matching/cisi-items") for s in sentences(row["text"])]
    clusters = cluster(list(dict.fromkeys(map(clean, texts)))[:20_000])
    print(
        f"{sum(len(c.members) for c in clusters):,} texts, {len(clusters)} clusters:"
        f" {time.process_time():.0f} s of processor time,"
        f" {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB at peak"
    )


if __name__ == "__main__":
    parts = {"ambient": ambient_quality, "labels": label_quality, "thesis": thesis_gain}
    (parts | {"subjects": subjects, "speed": speed, "large": large})[sys.argv[1]]()
