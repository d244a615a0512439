"""The tables of the thesis's chapters 5 and 6 on Corel5K, beside its own figures.

python benchmarks/thesis_annotation.py [PART...]

The parts are mixtures, cascade, vectors, regions, mixture_speed and cascade_speed. The first two
are the thesis's experiments, and the default.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from photo_sets import CACHE, DATA, encoder, keywords, photo_vectors
from PIL.Image import Image
from sklearn.base import clone
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from pictopic.annotate import CMLMI, FWT, SML, SceneRefiner
from pictopic.annotate.feature_word_topic import scene_model
from pictopic.annotate.mixtures import fit_mixture
from pictopic.evaluate.annotation import annotation_score, f1_at, keyword_map, photo_map
from pictopic.media.decode.pixels import load_pixels
from pictopic.media.features.levels import multi_level_features
from pictopic.media.features.patches import dct_patches
from pictopic.media.features.regions import by_level

TRUTH = keywords("corel5k", "train", "test")
FILES = sorted(TRUTH)
NAMES = sorted({name for carried in TRUTH.values() for name in carried})
TAGS = np.array([[name in TRUTH[file] for name in NAMES] for file in FILES])
TRAIN = np.flatnonzero(np.isin(FILES, list(keywords("corel5k", "train"))))
TEST = np.setdiff1d(np.arange(len(FILES)), TRAIN)
COMMONEST = np.argsort(-TAGS[TRAIN].sum(axis=0), kind="stable")[:70]
SCENE_MODELS = ("plsa", 10), ("plsa", 50), ("plsa", 100), ("plsa", 250), ("lda", 100), ("ctm", 100)

# Published in the thesis's tables 6.2 and 6.4.
ALONE = {"SVM-Gist": 0.343, "SVM-colour": 0.273, "MISVM-colour": 0.212, "MISVM-texture": 0.129}
REFINED = (0.389, 0.410, 0.402, 0.410, 0.391, 0.399, 0.395, 0.400, 0.398, 0.386)


def images(rows: Sequence[int]) -> Iterator[Image]:
    return (load_pixels(DATA / "corel5k" / "images" / FILES[row], 224) for row in rows)


def cached(name: str, rows: Sequence[int], describe: Callable) -> list[np.ndarray]:
    """One array for each kind of feature. Delete the cache when the features change."""
    path = CACHE / f"corel5k-{name}.npz"
    if not path.exists():
        np.savez(path, *map(np.stack, zip(*map(describe, images(rows)), strict=True)))
    return list(np.load(path).values())


def classic_features() -> list[np.ndarray]:
    return cached("classic", range(len(FILES)), multi_level_features)


def show(name: str, figures: Sequence[float], published: float | None = None, at: int = -1) -> None:
    """The thesis's figure is compared with `figures[at]`."""
    line = f"{name:28}" + "".join(f"{figure:9.3f}" for figure in figures)
    print(line + (f"{published:9.3f} ({figures[at] - published:+.3f})" if published else ""))


def heading(title: str, *columns: str) -> None:
    print(f"\n{title:28}" + "".join(f"{column:>9}" for column in columns))


def mixtures() -> None:
    """The thesis did best indexing 5 keywords a photo with SML, and 20 with FWT."""

    def row(name: str, scores: np.ndarray, published: float | None, at: int = -1) -> None:
        by_keyword = [keyword_map(scores, TAGS[TEST], indexed) for indexed in (5, 10, 20)]
        figures = [f1_at(scores, TAGS[TEST]), photo_map(scores, TAGS[TEST], 20), *by_keyword]
        show(name, figures, published, at)

    heading(
        "Table 5.1, figure 5.10", "F1 at 5", "by photo", "mAP(5)", "mAP(10)", "mAP(20)", "thesis"
    )
    for name, model in {"C=4 L=32": SML(4, 32), "C=8 L=64": SML()}.items():
        model.fit(map(dct_patches, images(TRAIN)), TAGS[TRAIN])
        logs = model.decision_function(map(dct_patches, images(TEST)))
        row(f"SML, {name}", logs, 0.164, at=-3)
        for kind, count in SCENE_MODELS:
            topics = scene_model(kind, len(NAMES)).set_params(n_components=count)
            scores = FWT(topics=topics).fit_topics(TAGS[TRAIN]).rerank(logs)
            row(f"  FWT, {kind} K={count}", scores, 0.212 if count == 250 else None)


def cascade() -> None:
    features, tags = classic_features(), TAGS[:, COMMONEST]
    foreground = [COMMONEST.tolist().index(NAMES.index(n)) for n in ("tiger", "horses", "bear")]

    def margins(kinds: list[np.ndarray]) -> np.ndarray:
        model = CMLMI().fit([kind[TRAIN] for kind in kinds], tags[TRAIN])
        return model.decision_function([kind[TEST] for kind in kinds])

    heading("Tables 6.2 and 6.4", "P", "R", "F1", "thesis")
    scores = {name: margins([kind]) for name, kind in zip(ALONE, features, strict=True)}
    scores |= {"Level 1": margins(features[:2]), "CMLMI": margins(features)}
    for name, values in scores.items():
        show(name, annotation_score(values > 0, tags[TEST]), (ALONE | {"CMLMI": 0.385}).get(name))
    for count, published in zip(range(10, 101, 10), REFINED, strict=True):
        refined = SceneRefiner(count).fit(tags[TRAIN]).transform(scores["CMLMI"])
        show(f"  refined, K={count}", annotation_score(refined > 0, tags[TEST]), published)
    heading("Figure 6.10, AP", "tiger", "horses", "bear")
    for name, values in scores.items():
        show(name, [keyword_map(values[:, [k]], tags[TEST][:, [k]]) for k in foreground])


def on_embeddings(train: np.ndarray, test: np.ndarray, tags: np.ndarray, split: Callable) -> None:
    model = FWT(SML.for_embeddings()).fit(train, tags)
    scores = {
        "SML": model.estimator_.decision_function(test),
        "FWT": model.predict_proba(test),
        "CMLMI": CMLMI().fit(split(train), tags).decision_function(split(test)),
    }
    for name, values in scores.items():
        show(name, [f1_at(values, TAGS[TEST]), keyword_map(values, TAGS[TEST])])


def vectors() -> None:
    whole = photo_vectors("corel5k")[1]
    heading("Whole-photo vectors", "F1 at 5", "mAP")
    on_embeddings(whole[TRAIN], whole[TEST], TAGS[TRAIN], lambda rows: [rows])


def regions() -> None:
    """Learns from every sixth training photo, since each photo goes through the model again."""
    chosen = TRAIN[::6]
    (bags,) = cached("regions", [*chosen, *TEST], lambda image: [encoder().encode_regions(image)])
    train, test = np.split(bags, [len(chosen)])
    heading(f"{len(chosen)} photos, whole", "F1 at 5", "mAP")
    on_embeddings(train[:, 0], test[:, 0], TAGS[chosen], lambda rows: [rows])
    heading(f"{len(chosen)} photos, 27 regions", "F1 at 5", "mAP")
    on_embeddings(train, test, TAGS[chosen], by_level)


def timed(work: Callable, items: Sequence) -> tuple[float, list]:
    start = time.perf_counter()
    results = [work(item) for item in items]
    return time.perf_counter() - start, results


def as_peer(mixture: Sequence[np.ndarray]) -> GaussianMixture:
    peer = GaussianMixture(covariance_type="diag")
    peer.weights_, peer.means_, peer.precisions_cholesky_ = *mixture[:2], mixture[2] ** -0.5
    return peer


def mixture_speed() -> None:
    bags = [bag - bag.mean(axis=0) for bag in map(dct_patches, images(TRAIN[:100]))]
    heading("Mixtures, one core", "ms each", "log-lik.", "x ours")
    # Like for like: float32, and scikit-learn's tolerance.
    ours, fitted = timed(partial(fit_mixture, n_components=8, added_variance=0), bags)
    results = {"pictopic": (ours, map(as_peer, fitted))}
    for start in ("kmeans", "k-means++"):
        peer = GaussianMixture(8, covariance_type="diag", init_params=start, random_state=0)
        peer.set_params(reg_covar=0.5)  # without it, flat patches break the fit in float32
        results[f"GaussianMixture, {start}"] = timed(lambda bag, p=peer: clone(p).fit(bag), bags)
    for name, (seconds, models) in results.items():
        fit = np.mean([model.score(bag) for model, bag in zip(models, bags, strict=True)])
        show(name, [1000 * seconds / len(bags), fit, seconds / ours])


def cascade_speed() -> None:
    features, tags = [kind[TRAIN] for kind in classic_features()], TAGS[TRAIN][:, COMMONEST[::5]]
    CMLMI().fit([features[0][:50]], tags[:50])  # loads the compiled solver
    heading(f"{tags.shape[1]} keywords, one core", "seconds", "x ours")
    together, _ = timed(lambda kinds: CMLMI().fit(kinds, tags), [features])
    alone, _ = timed(lambda kind: CMLMI().fit([kind], tags), features)
    show("Cascade", [together, 1])
    show("Its classifiers alone", [alone, alone / together])


if __name__ == "__main__":
    every_part = mixtures, cascade, vectors, regions, mixture_speed, cascade_speed
    parts = {part.__name__: part for part in every_part}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(__doc__)
    with threadpool_limits(1):
        for name in sys.argv[1:] or ["mixtures", "cascade"]:
            parts[name]()
