import numpy as np
from catalogue_files import Lightroom
from colour_world import write_photo
from tiny_model import write_tiny_model


def test_sources_go_in_and_vectors_come_out(pictopic, folder, tiny_model, tmp_path):
    photo = write_photo(folder / "cat" / "a.jpg")
    with Lightroom(tmp_path / "a.lrcat", version="9900000") as catalogue:
        catalogue.add("cat/a.jpg", ["tabby"])
    options = "--catalogue", catalogue.path, "--folder-labels", "--model", tiny_model
    [report] = pictopic.json("index", folder, *options)
    assert (len(report["unknown_versions"]), report["labelled_folders"]) == (1, [str(folder)])
    other = write_tiny_model(tmp_path / "other", seed=1)
    [report] = pictopic.json("index", "--model", other)
    assert (report["former_model"], report["embedded"]) == (str(tiny_model), 1)
    assert "cannot be mixed" in pictopic("search", "red", "--model", tiny_model, status=1)
    pictopic("list", "--vectors", tmp_path / "out.npz", "--csv", tmp_path / "out.csv")
    assert "tabby; cat" in (tmp_path / "out.csv").read_text("utf-8")
    with np.load(tmp_path / "out.npz") as saved:
        assert (saved["paths"].tolist(), saved["model"]) == ([str(photo)], str(other))
