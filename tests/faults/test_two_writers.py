"""Several processes that write to one index at once."""

import pytest
from colour_world import write_photo

from pictopic.errors import StoreError

interruption = pytest.importorskip("faults.interruption", reason="needs fork")


def test_both_create_and_fill_an_index(archive):
    def job():
        try:
            yield archive.scan()
        except StoreError as error:
            if "another pictopic is updating" not in str(error):
                raise

    archive.save()
    archive.scan()
    expected = archive.state()
    for _ in range(4):
        archive.restore()
        runs = interruption.run_together(job, job, job)
        assert {run.status for run in runs} == {0}
        assert any(run.acknowledged for run in runs)
        assert archive.state() == expected


def test_decisions_from_two_sides_during_indexing_and_learning(decided):
    def deciding(name):
        def job():
            with decided.open() as photos:
                for number in range(20):
                    yield photos.add_keyword(name, decided.photo(number))
                    if number % 5 == 0:
                        photos.audit()

        return job

    def indexing():
        for number in range(20, 26):
            write_photo(decided.photo(number), "blue")
            yield decided.scan()

    runs = interruption.run_together(deciding("one"), deciding("two"), indexing)
    assert [(run.status, run.acknowledged) for run in runs] == [(0, 20), (0, 20), (0, 6)]
    keywords = decided.keywords()
    assert all({"one", "two"} <= keywords[str(decided.photo(number))] for number in range(20))
    assert decided.recovered() == keywords
    with decided.open() as photos:
        assert photos.check() == []
