"""Learning on Corel5K against cleanlab and scikit-learn, all from the same photo vectors.

Usage: [JOBS=1] python benchmarks/learning_speed.py [audit] [suggest]

The peers get a process a core, their fastest setting. JOBS=1 is scikit-learn's default.
"""

import os
import sys
import time

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores_per_class
from photo_sets import collection, encoder, keywords, photo_vectors, photos_by_keyword
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler

from pictopic import Collection
from pictopic.collection.state.subjects import encode_subjects
from pictopic.evaluate.annotation import f1_at, keyword_map

JOBS = int(os.environ.get("JOBS", -1))
FILES, VECTORS = photo_vectors("corel5k")
NOISY, TRUTH = keywords("corel5k", "noisy"), keywords("corel5k", "train", "test")
NAMES = list(photos_by_keyword(TRUTH))


def matrix(table):
    return np.array([[name in table.get(file, ()) for name in NAMES] for file in FILES])


def one_vs_rest():
    return OneVsRestClassifier(LogisticRegression(C=0.01, max_iter=300), n_jobs=JOBS)


def cleanlab_quality(tags):
    features = StandardScaler().fit_transform(VECTORS)
    chances = np.zeros(tags.shape)
    for train, test in KFold(3, shuffle=True, random_state=0).split(features):
        chances[test] = (
            one_vs_rest().fit(features[train], tags[train]).predict_proba(features[test])
        )
    labels = [np.flatnonzero(row).tolist() for row in tags]
    return get_label_quality_scores_per_class(labels, chances)


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


def ours(table, job):
    """The seconds of a learning whose libraries and keyword vectors are at hand."""
    for _ in range(2):
        with collection("corel5k", table) as photos:
            seconds = timed(job, photos)[1]
    return seconds


def report(peer, theirs, seconds):
    reading = timed(encode_subjects, encoder(), NAMES)[1]
    print(
        f"{peer} {theirs:.1f} s, pictopic {seconds:.2f} s: {theirs / seconds:.1f}x. With the"
        f" {reading:.1f} s that the text model takes, once, to read the keywords:"
        f" {theirs / (seconds + reading):.1f}x"
    )


def audit():
    tags, truth = matrix(NOISY), matrix(TRUTH)
    quality, theirs = timed(cleanlab_quality, tags)
    wrong = average_precision_score(~truth[tags], -quality[tags])
    missing = average_precision_score(truth[~tags], -quality[~tags])
    peer = f"cleanlab (wrong {wrong:.2f}, missing {missing:.2f})"
    report(peer, theirs, ours(NOISY, Collection.audit))


def suggest():
    table = keywords("corel5k", "train")
    train, truth = np.isin(FILES, list(table)), matrix(TRUTH)
    features = StandardScaler().fit_transform(VECTORS)
    model = one_vs_rest()
    theirs = timed(model.fit, features[train], truth[train])[1]
    scores = model.predict_proba(features[~train]), truth[~train]
    peer = f"one-vs-rest (F1 {f1_at(*scores):.3f}, mAP {keyword_map(*scores):.3f})"
    report(peer, theirs, ours(table, Collection.learn))


if __name__ == "__main__":
    for job in sys.argv[1:] or ["audit", "suggest"]:
        globals()[job]()
