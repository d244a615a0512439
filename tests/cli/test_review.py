import csv
from xml.etree import ElementTree

from colour_world import COLOURS, write_photo


def test_reviewing_from_start_to_sidecar(pictopic, tiny_model, folder, tmp_path):
    truth = ["file,keywords"]
    for number, colour in enumerate([*COLOURS] * 6):
        write_photo(folder / f"{number}.jpg", colour, keywords=[colour] if number else [])
        truth.append(f"{number}.jpg,{colour}")
    first = folder / "0.jpg"
    pictopic("index", folder, "--model", tiny_model)

    [offer] = pictopic.json("suggest", first, "--top", 2)
    assert (offer["path"], len(offer["suggestions"])) == (str(first), 2)
    findings = pictopic.json("audit", "--all", "--limit", 3)
    assert sorted(finding["problem"] for finding in findings) == ["missing"] * 3 + ["wrong"] * 3

    (tmp_path / "truth.csv").write_text("\n".join(truth))
    scores = pictopic.json("evaluate", tmp_path / "truth.csv", "--plot", tmp_path / "plot.svg")
    assert [score["method"] for score in scores] == ["default", "unlearned", "c2mr", "rc2mr"]
    assert "yellow" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()

    pictopic("keyword", "kind", "blue", "person")
    listed = {
        each["keyword"]: (each["photos"], each["kind"]) for each in pictopic.json("keyword", "list")
    }
    assert listed["blue"] == (6, "person")

    pictopic("keyword", "add", "=1+1", first)
    assert "will not be offered" in pictopic("keyword", "dismiss", "red", "green")
    pictopic("keyword", "merge", "red", "crimson")
    assert "rename red to crimson" in pictopic("keyword", "undo")
    pictopic("list", "--csv", tmp_path / "list.csv")
    rows = list(csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0]["keywords"] == "'=1+1"

    assert [change["added"] for change in pictopic.json("write-xmp")] == [["=1+1"]]
    assert not list(folder.glob("*.xmp"))
    pictopic("write-xmp", "--apply")
    assert "=1+1" in next(folder.glob("*.xmp")).read_text()
