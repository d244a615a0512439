"""Whatever an owner does to files and keywords, each photo has what a simple model says.

PICTOPIC_TEST_STEPS=10000 makes the long run.
"""

import os

import pytest
from stateful.random_owner import RandomOwner

from pictopic.collection.state.learner import Learner

STEPS_A_LIBRARY = 200
LIBRARIES = int(os.environ.get("PICTOPIC_TEST_STEPS", 400)) // STEPS_A_LIBRARY


@pytest.mark.parametrize("seed", range(LIBRARIES))
def test_each_photo_keeps_its_own_keywords(seed, tmp_path, collection, monkeypatch):
    monkeypatch.setattr(Learner, "learn", lambda *_: None)  # it changes no keyword, and takes long
    owner = RandomOwner(seed, tmp_path.resolve(), collection)
    for _ in range(STEPS_A_LIBRARY):
        owner.step()
        if not owner.unscanned:
            owner.compare()
    monkeypatch.undo()
    owner.scan()
    assert collection.check() == []
