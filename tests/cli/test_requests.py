import csv
from pathlib import Path

from colour_world import write_photo


def test_a_request_is_explained_sorted_and_written_as_a_table(pictopic, tiny_model, folder):
    for name, taken in {"a": "2019-01-01", "b": "2019-06-01", "c": "2021-01-01"}.items():
        write_photo(folder / f"{name}.jpg", keywords=["canoe"], caption="=1+1", taken=taken)
    pictopic("index", folder, "--model", tiny_model)
    table = folder.parent / "hits.csv"
    (answer,) = pictopic.json("search", "canoe in 2019", "--sort", "newest", "--csv", table)
    assert [(each["text"], each["as"]) for each in answer["understood"]] == [
        ("in 2019", "date:2019")
    ]
    assert answer["total"] == 2
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    cells = [(Path(row["file"]).stem, row["caption"], row["keywords"]) for row in rows]
    assert cells == [("b", "'=1+1", "canoe"), ("a", "'=1+1", "canoe")]
    assert pictopic.json("search", "canoe in 2019", "--literal")[0]["understood"] == []
