"""The learned files' format, against the safetensors library and SciPy."""

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy import sparse

from pictopic.store import array_files, spooled_table
from pictopic.store.array_files import ArrayFile, Streamed, write_arrays
from pictopic.store.learned import LearnedTable
from pictopic.store.spooled_table import SpooledTable

ARRAYS = {
    "mask": np.array([True, False, True]),
    "table": np.arange(12, dtype=np.float16).reshape(4, 3).T,
    "empty": np.zeros((0, 2), np.float32),
    "wide": np.arange(7) - 3,
}


def write(path, arrays):
    with path.open("wb") as file:
        write_arrays(file, arrays, {"note": "kept"})


def test_the_library_reads_what_is_written_and_the_other_way_round(tmp_path):
    parts = np.split(ARRAYS["wide"], [2, 2, 5])
    write(tmp_path / "ours", ARRAYS | {"wide": Streamed(np.dtype("i8"), (7,), parts)})
    np.testing.assert_equal(load_file(tmp_path / "ours"), ARRAYS)
    save_file({name: each.copy() for name, each in ARRAYS.items()}, tmp_path / "theirs", {"a": "b"})
    np.testing.assert_equal(ArrayFile(tmp_path / "theirs").arrays, ARRAYS)


def test_damage_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(array_files, "PART_ITEMS", 5)
    write(path := tmp_path / "arrays", ARRAYS)
    assert ArrayFile(path).is_sound()
    (tmp_path / "changed").write_bytes(path.read_bytes()[:-1] + b"\0")
    assert not ArrayFile(tmp_path / "changed").is_sound()
    for size in range(path.stat().st_size):
        (tmp_path / f"cut {size}").write_bytes(path.read_bytes()[:size])
        with pytest.raises((ValueError, TypeError)):
            ArrayFile(tmp_path / f"cut {size}")


def test_blocks_of_photos_are_stored_by_keyword(tmp_path, monkeypatch):
    monkeypatch.setattr(spooled_table, "PART_ITEMS", 40)
    dense = np.random.default_rng(0).normal(size=(90, 12)).astype(np.float32).clip(0)
    dense[:, [0, 5, 11]] = dense[30:60] = 0
    with (tmp_path / "spool").open("w+b") as file:
        table = SpooledTable(file, terms := np.arange(12))
        for start in 0, 30, 60:
            block = sparse.csc_array(dense[start : start + 30])
            cells = block.indices + start, block.data, block.data > 1
            table.add(LearnedTable(terms, block.indptr, *cells))
        write(tmp_path / "table", table.contents())
    stored, whole = load_file(tmp_path / "table"), sparse.csc_array(dense)
    expected = LearnedTable(terms, whole.indptr, whole.indices, whole.data, whole.data > 1)
    np.testing.assert_equal([stored[f"LearnedTable.{f}"] for f in expected._fields], [*expected])
