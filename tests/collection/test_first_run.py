from colour_world import COLOURS, write_photo

from pictopic import Collection, parallel
from pictopic.collection.ingest import indexing


def test_suggestions_come_before_the_first_run_ends(tmp_path, folder, encoder, monkeypatch):
    monkeypatch.setattr(indexing, "FIRST_LEARNING_PHOTOS", 30)
    monkeypatch.setattr(parallel, "BATCH_SECONDS", 0)
    for number, colour in enumerate([*COLOURS] * 15):
        write_photo(folder / f"{number}.jpg", colour, keywords=[f"{colour}ish"] * (number % 5 > 0))
    early = []

    def progress(stage, done, total):
        if stage == "Embedding" and done == 40:
            with Collection.open(tmp_path / "index", model=encoder) as reader:
                early.append(reader.status().vocabulary.learned)

    with Collection.open(tmp_path / "index", model=encoder, progress=progress) as photos:
        photos.index(folder)
    assert early == [4]
