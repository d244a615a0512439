"""A drive that vanishes in the middle of a run."""

import os

import pytest
from colour_world import write_photo, xmp

from pictopic import Collection, parallel
from pictopic.collection.ingest import readings
from pictopic.media import walk


@pytest.mark.parametrize("leaves_mount_point", [True, False])
@pytest.mark.parametrize("stage", ["Walking", "Reading", "Embedding"])
def test_nothing_is_lost(decided, monkeypatch, stage, leaves_mount_point):
    for number in range(20):
        os.utime(decided.photo(number), (0, 0))  # so that each has to be read
        write_photo(decided.photo(number + 20), "blue")
    before, away = decided.keywords(), decided.home / "unplugged"
    decided.save()
    decided.scan()
    expected = decided.state()
    decided.restore()

    def unplug(current=stage, done=1, total=0):
        if current == stage and done and not away.exists():
            decided.folder.rename(away)
            if leaves_mount_point:
                decided.folder.mkdir()

    monkeypatch.setattr(parallel, "BATCH_SECONDS", 0)
    monkeypatch.setattr(readings, "_FILES_A_CALL", 2)
    if stage == "Walking":
        stamp = walk._stamp
        monkeypatch.setattr(walk, "_stamp", lambda *files: unplug() or stamp(*files))
    with Collection.open(decided.index, model=decided.encoder, progress=unplug) as photos:
        first, second = photos.index(), photos.index()
    assert (first.removed, first.status.failed, second.status.failed) == (0, [], [])
    assert second.status.offline == second.status.photos
    assert decided.keywords().items() >= before.items()
    monkeypatch.undo()
    away.replace(decided.folder)
    decided.scan()
    assert decided.state() == expected


def test_a_sidecar_that_could_not_be_read_is_tried_again(archive):
    sidecar, content = archive.photo(0).with_suffix(".xmp"), xmp(["harbour"]).encode()
    for data in bytes(len(content)), content:  # as a failing share may give it
        sidecar.write_bytes(data)
        os.utime(sidecar, (0, 0))
        status = archive.scan().status
    assert (status.warnings, archive.keywords()[str(archive.photo(0))]) == (
        [],
        {"harbour", "garden"},
    )
