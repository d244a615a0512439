import json

from colour_world import write_photo
from typer.testing import CliRunner

from pictopic.cli import app


def test_a_vocabulary_from_its_file_to_its_export(tmp_path, folder, tiny_model, monkeypatch):
    monkeypatch.setenv("PICTOPIC_INDEX", str(tmp_path / "index"))
    monkeypatch.setenv("PICTOPIC_CACHE", str(tiny_model.parent / "cache"))

    def pictopic(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    terms, exported = tmp_path / "terms.txt", tmp_path / "out.txt"
    terms.write_text("[Animals]\n\tPolar bear\n\t\t{Ursus maritimus}\n")
    write_photo(folder / "a.jpg", keywords=["ursus maritimus"])
    write_photo(folder / "b.jpg", "blue")
    pictopic("index", folder, "--model", tiny_model, "--vocabulary", terms)
    assert f"Vocabulary\t{terms}" in pictopic("status")
    offer = json.loads(pictopic("suggest", folder / "b.jpg", "--top", "5", "--json"))
    assert [each["keyword"] for each in offer["suggestions"]] == ["Animals|Polar bear"]
    assert (
        pictopic("vocabulary", "outside") == "1\tursus maritimus\tAnimals|Polar bear\tby synonym\n"
    )
    assert pictopic("vocabulary", "merge") == "1 photo changed\n"
    assert pictopic("vocabulary", "list", "urs") == "1\tAnimals|Polar bear\tUrsus maritimus\n"
    pictopic("vocabulary", "export", exported)
    assert exported.read_text() == terms.read_text()
    pictopic("forget", terms)
    assert pictopic("vocabulary", "list") == ""
