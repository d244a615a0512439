"""Under the rule of `windows_rule.py`, an index that is being read can still be changed."""

import os

import numpy as np
import pytest

from pictopic.files import replacing

pytestmark = pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="needs /proc")


def test_the_rule_is_in_force(tmp_path):
    (path := tmp_path / "mapped").write_bytes(b"old")
    mapped = np.memmap(path, mode="r")
    with pytest.raises(PermissionError), replacing(path) as file:
        file.write(b"new")
    assert bytes(mapped) == b"old"


def test_learning_goes_on_beside_a_reader(decided):
    with decided.open() as reader, decided.open() as writer:
        for name in "first", "second", "third":
            assert reader.search("red")
            writer.add_keyword(name, decided.folder / "spring")
            writer.learn()
            assert len(reader.search(f"keyword:{name}")) == 10
        writer.forget(decided.folder / "spring")
        assert (writer.check(), reader.status().photos) == ([], 10)
    decided.scan()  # learns again
    decided.scan()
    assert len(list((decided.index / "learned").iterdir())) == 1
