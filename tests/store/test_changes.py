"""Columns that are kept current must equal those that are read afresh."""

import numpy as np
import pytest

from pictopic.store import Store
from pictopic.store.keywords import FROM_CALLER
from pictopic.store.photos import State


def columns(store):
    size = store.photos.id_limit()
    return [
        *store.keywords.pairs(),
        *store.names.pairs("camera"),
        list(store.keywords.in_use().values()),
        store.photos.ratings(size),
        store.circumstances.times(size),
        store.circumstances.positions(size),
        store.circumstances.folders(size),
        store.pictures.best_files(size),
    ]


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    with store.transaction():
        for number in range(200):
            store.photos.add(f"/p/{number}.jpg")
    yield store
    store.close()


def test_kept_columns_follow_what_another_process_changes(store, tmp_path):
    rng, other = np.random.default_rng(0), Store(tmp_path)
    steps = [
        lambda ids, n: other.photos.update(ids, rating=n - 1, camera=f"model {n}"),
        lambda ids, n: other.photos.update(ids, taken=f"{1850 + 60 * n}-01-02T03:04:05"),
        lambda ids, n: other.photos.update(ids, longitude=-179.5 + n),
        lambda ids, n: other.photos.update(ids, state=State.GONE if n else State.PRESENT),
        lambda ids, n: other.keywords.set(FROM_CALLER, {i: [("a", f"{n}")][:n] for i in ids}),
        lambda ids, n: other.pictures.settle(ids, [ids] * (n > 0)),
        lambda ids, n: other.photos.add(f"/q{n}/{rng.random()}.jpg"),
        lambda ids, n: other.photos.delete(ids[:1]),
    ]
    for step in range(64):
        ids = rng.choice(other.photos.ids_under("/")[-12:], 2, replace=False).tolist()
        with other.transaction():
            steps[step % len(steps)](ids, int(rng.integers(5)))
            if step % 3 == 0:
                other.raise_revision()
        with other.transaction():  # inside one, nothing is kept
            fresh = columns(other)
        np.testing.assert_equal(columns(store), fresh)
    other.close()


def test_what_was_rolled_back_is_not_kept(store):
    def rate_and_fail():
        with store.transaction():
            store.photos.update([5], rating=3)
            assert store.photos.ratings(10)[5] == 3
            raise ZeroDivisionError

    store.raise_revision()
    assert not store.photos.ratings(10).any()
    with pytest.raises(ZeroDivisionError):
        rate_and_fail()
    assert not store.photos.ratings(10).any()


def test_only_changed_photos_are_listed(store):
    store.raise_revision()
    revision = store.revision
    store.photos.update([7], rating=1)
    store.keywords.set(FROM_CALLER, {9: [("cat",)]})
    assert sorted(store.changes.since(revision)) == [7, 9]
