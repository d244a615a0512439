"""Large synthetic collections: mixed and perturbed Corel5K vectors with long-tailed keywords.

Usage: OPENBLAS_THREAD_TIMEOUT=12 python benchmarks/scale.py build|learn|search|cold PHOTOS

Without that setting, idle BLAS threads slow the float32 baseline's text encoder.

The indexes are kept in the benchmark cache. Their keywords are codes with random word vectors, so
`learn` leaves out the text model's reading of the vocabulary.
"""

import hashlib
import resource
import shutil
import statistics
import sys
import time
import zlib
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from indexing import PICTOPIC, run
from photo_sets import CACHE, RememberingEncoder, encoder, photo_vectors

from pictopic import Collection
from pictopic.arrays import unit_rows
from pictopic.encoders import load_encoder

KEYWORDS = {10_000: 500, 100_000: 2000, 1_000_000: 5000}
BATCH = 50_000
FIRST_DAY = datetime(1998, 1, 1, 10)
SENTENCES = [
    f"a {a} near {b}" for a in ("tiger", "boat", "child") for b in ("a river", "old walls", "snow")
]
QUERIES = {
    "sentence": SENTENCES,
    "name": ["harbour", "red flowers", "castle", "polar bear", "sunset", "zebra", "desert"],
    "keyword": [f"kw{number}" for number in (0, 3, 10, 30, 100, 200, 400)],
    "mixed": [f"kw{n**3} and {sentence} in fog" for n, sentence in enumerate(SENTENCES[:7])],
    "tightly filtered": [f"{sentence} by day folder:7" for sentence in SENTENCES],
    "loosely filtered": [f"{sentence} at night -keyword:kw50 rating:<3" for sentence in SENTENCES],
}


class CodeEncoder(RememberingEncoder):
    def encode_texts(self, texts):
        if not any("kw" in text for text in texts):
            return super().encode_texts(texts)
        noise = [
            np.random.default_rng(zlib.crc32(t.encode())).normal(size=self.dimension) for t in texts
        ]
        return unit_rows(np.float32(noise))


def index_of(size):
    return CACHE / f"scale-{size}"


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def subject(number):
    return f"kw{number}" if number % 3 < 2 else f"kwgroup{number % 50}|kw{number}"


def batches(size):
    """Each photo mixes the looks of four keywords. It carries most, and sometimes a stray.

    A third of the keywords have a parent. A folder is a trip of ten days, with a shoot on each.
    """
    rng, (_, real), count = np.random.default_rng(0), photo_vectors("corel5k"), KEYWORDS[size]
    frequency = 1 / (np.arange(count) + 5)
    for start in range(0, size, BATCH):
        rows = min(BATCH, size - start)
        drawn = rng.choice(count, (rows, 5), p=frequency / frequency.sum())
        vectors = rng.standard_normal((rows, real.shape[1]), np.float32) * 0.008
        for column, share in enumerate([0.55, 0.25, 0.1, 0.1]):
            vectors += share * real[drawn[:, column] % len(real)]
        typed = rng.random(drawn.shape) < [0.8, 0.8, 0.8, 0.8, 0.3]
        names = [list(map(subject, row[kept])) for row, kept in zip(drawn, typed, strict=True)]
        numbers = range(start, start + rows)
        for n, carried in zip(numbers, names, strict=True):
            carried += [f"Places|kwplace{n // 1000 % 100}"] * (n // 100 % 10 < 7)
        paths = [f"/archive/{n // 1000 % 40}/{n // 1000}/IMG_{n:07d}.jpg" for n in numbers]
        taken = [FIRST_DAY + timedelta(days=n // 100, minutes=n % 100) for n in numbers]
        yield paths, unit_rows(vectors), names, taken


def build(size):
    shutil.rmtree(index_of(size), ignore_errors=True)
    with Collection.open(index_of(size)) as photos:
        for batch in batches(size):
            photos.add_vectors(*batch)


def learn(size):
    shutil.rmtree(index_of(size) / "learned", ignore_errors=True)
    with Collection.open(index_of(size), model=CodeEncoder()) as photos:
        start = time.perf_counter()
        photos.learn()
    seconds = time.perf_counter() - start
    stored = sum(path.stat().st_size for path in index_of(size).rglob("*"))
    print(
        f"{size:,} photos, {KEYWORDS[size]:,} keywords: {seconds:.0f} s"
        f" ({time.process_time():.0f} s of CPU), peak {peak_megabytes():,.0f} MB;"
        f" index {stored / size:,.0f} bytes a photo"
    )


def median_milliseconds(job, queries):
    times = []
    for query in queries:
        start = time.perf_counter()
        job(query)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def search(size):
    photos = Collection.open(index_of(size), model=encoder())
    for path in filter(Path.is_file, index_of(size).rglob("*")):  # the baseline is in memory too
        with path.open("rb") as file:
            hashlib.file_digest(file, "sha1")
    for query in "warm up", "warm up all of kw1 rating:1 folder:1":
        photos.search(query, limit=100)
    ours = {
        kind: median_milliseconds(lambda q: photos.search(q, limit=100), queries)
        for kind, queries in QUERIES.items()
    }
    print(f"peak while searching {peak_megabytes():,.0f} MB")
    matrix, exact = (
        np.vstack([vectors for _, vectors, *_ in batches(size)]),
        load_encoder(exact=True),
    )

    def float_scan(query, text_encoder=exact):
        return np.argpartition(matrix @ text_encoder.encode_texts([query])[0], -100)[-100:]

    float_scan("warm up")
    theirs = median_milliseconds(float_scan, SENTENCES)
    print(f"float32 encoder and scan: {theirs:.0f} ms")
    for kind, milliseconds in ours.items():
        print(f"{kind}: {milliseconds:.0f} ms, {theirs / milliseconds:.1f}x")
    shared = [
        len(
            {hit.id - 1 for hit in photos.search(query, limit=100, cut_off=False)}
            & set(float_scan(query, encoder()))
        )
        for query in SENTENCES
    ]
    print(f"recall@100 of the int8 store against float32 vectors: {np.mean(shared) / 100:.3f}")


def cold(size):
    command = *PICTOPIC, "search", "kw10 beside the sea", "--limit", 100, "--index"
    times = [
        (run(*command, index_of(size))[0], run(*command, index_of(10_000))[0]) for _ in range(5)
    ]
    large, small = np.median(times, axis=0)
    print(f"cold search {large:.2f} s, against {small:.2f} s at 10,000: {large / small:.1f}x")


if __name__ == "__main__":
    globals()[sys.argv[1]](int(sys.argv[2]))
