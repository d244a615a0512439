from colour_world import write_photo


def test_a_lightbox_is_filled_and_exported(pictopic, tiny_model, folder, tmp_path):
    paths = [str(write_photo(folder / f"{colour}.jpg", colour)) for colour in ("red", "blue")]
    pictopic("index", folder, "--model", tiny_model)
    assert pictopic("lightbox", "add", "Cover", *paths) == "Cover: 2 photos\n"
    assert pictopic("lightbox", "show", "cover").splitlines() == paths
    pictopic("lightbox", "export", "cover", tmp_path / "cover.html")
    assert (tmp_path / "cover.html").read_text().count("<img") == 2
    assert "not as 'jpg'" in pictopic("lightbox", "export", "cover", paths[0], status=1)
