from colour_world import write_photo


def test_groups_and_illustrations(pictopic, tiny_model, folder, tmp_path):
    for number in range(8):
        colour, subject = [("red", "Rose"), ("blue", "<Lake>")][number % 2]
        write_photo(
            folder / f"{number}.jpg", colour, keywords=[subject.replace("<", "&lt;"), "park"]
        )
    pictopic("index", folder, "--model", tiny_model)

    sheet = tmp_path / "sheet.html"
    [answer] = pictopic.json("search", "park", "--group", "--html", sheet)
    labels = {path: group["label"] for group in answer["groups"] for path in group["paths"]}
    assert labels == {hit["path"]: hit["group"] for hit in answer["results"]}
    assert {label.split(",")[0] for label in labels.values()} == {"Rose", "<Lake>"}
    assert "<h2>&lt;Lake&gt;" in sheet.read_text()
    assert "## Rose" in pictopic("search", "park", "--group")
    assert "## other photos (8)" in pictopic("search", "park", "--group-by", "shoot")

    (tmp_path / "article.txt").write_text("A rose grows by the gate.")
    [page] = pictopic.json("match", tmp_path / "article.txt", "--all", "--limit", 3)
    assert [photo["passage"] for photo in page["results"]] == ["A rose grows by the gate."] * 3
    pictopic("match", tmp_path / "article.txt", "--less-likely", "--html", sheet)
    assert "<p>A rose grows by the gate.</p>" in sheet.read_text()
    assert "<img" in sheet.read_text()
