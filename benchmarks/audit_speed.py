"""Learning and auditing Corel5K against cleanlab over cross-validated logistic regressions.

Needs `pip install cleanlab`. Both start from the same photo vectors.
"""

import time

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores_per_class
from photo_sets import collection, keywords, photo_vectors, photos_by_keyword
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from pictopic.collection.subjects import encode_subjects
from pictopic.encoders import load_encoder

FILES, VECTORS = photo_vectors("corel5k")
NOISY, TRUTH = keywords("corel5k", "noisy"), keywords("corel5k", "train", "test")
NAMES = list(photos_by_keyword(TRUTH))


def matrix(table):
    return np.array([[name in table.get(file, ()) for name in NAMES] for file in FILES])


def cleanlab_quality(tags):
    features = StandardScaler().fit_transform(VECTORS)
    chances = np.zeros(tags.shape)
    for train, test in KFold(3, shuffle=True, random_state=0).split(features):
        for column in np.flatnonzero(tags[train].any(axis=0)):
            model = LogisticRegression(C=0.01, max_iter=300).fit(
                features[train], tags[train, column]
            )
            chances[test, column] = model.predict_proba(features[test])[:, 1]
    labels = [np.flatnonzero(row).tolist() for row in tags]
    return get_label_quality_scores_per_class(labels, chances)


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


if __name__ == "__main__":
    with collection("corel5k", NOISY) as photos:
        _, ours = timed(photos.audit)
    _, reading = timed(encode_subjects, load_encoder(), NAMES)
    print(
        f"pictopic {ours:.1f} s, and {reading:.1f} s, once, for the keywords' text vectors",
        flush=True,
    )
    tags, truth = matrix(NOISY), matrix(TRUTH)
    quality, theirs = timed(cleanlab_quality, tags)
    wrong = average_precision_score(~truth[tags], -quality[tags])
    missing = average_precision_score(truth[~tags], -quality[~tags])
    print(f"cleanlab {theirs:.1f} s (wrong {wrong:.2f}, missing {missing:.2f})")
    print(f"{theirs / ours:.1f}x; with the text vectors {theirs / (ours + reading):.1f}x")
