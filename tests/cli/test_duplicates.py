import shutil

from scenes import scene, shoot


def test_duplicates_are_listed_and_a_pipe_is_stacked_only_on_request(pictopic, tiny_model, folder):
    original = str(shoot(folder / "a.jpg", scene(1)))
    copy = shutil.copy(original, str(folder / "a copy.jpg"))
    pictopic("index", folder, "--model", tiny_model)
    [group] = pictopic.json("duplicates")
    assert (group["kind"], group["paths"]) == ("copy", [original, copy])
    assert pictopic("duplicates") == f"copy\t{original}\n\t{copy}\n"
    assert len(pictopic("search", "folder:photos").splitlines()) == 2
    [hit] = pictopic.json("search", "folder:photos", "--stack")[0]["results"]
    assert {hit["path"], *hit["stack"]} == {original, copy}
