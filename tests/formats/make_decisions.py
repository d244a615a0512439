"""Write an index full of decisions by name, with the keywords that it shows after each undo.

Usage, with version 0.1.0 installed: PYTHONPATH=tests python tests/formats/make_decisions.py
"""

import json
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from colour_world import ColourEncoder, write_photo
from make import move_to_root
from test_decisions_by_name import keywords

from pictopic import Collection

KEYWORDS = {
    "a": ["People|Paris", "car"],
    "b": ["Places|France|Paris", "cars"],
    "c": ["Animals|Cats|tiger", "Things|auto|wheel"],
    "d": ["auto", "Cars|Ford|Mustang", "jet"],
    "e": ["Animals|Mustang", "oslo"],
}


def main():
    with TemporaryDirectory() as name:
        home = Path(name).resolve()
        folder = home / "photos"
        for stem, typed in KEYWORDS.items():
            write_photo(folder / f"{stem}.jpg", keywords=typed)
        shutil.copytree(folder, home / "untouched")
        with Collection.open(home / "index", model=ColourEncoder(home)) as photos:
            photos.index(folder)
            photos.merge_keywords("Paris", "Lutetia")
            photos.merge_keywords("tiger", "Cats")
            photos.remove_keyword("mustang", folder)
            photos.add_keyword("Trips|Rome", folder / "a.jpg")
            photos.merge_keywords("car", "automobile")
            photos.merge_keywords(["cars", "auto"], "car")
            photos.write_sidecars(apply=True)
            photos.merge_keywords("oslo", "Norway|Oslo")
            photos.merge_keywords("jet", "Jet")
            photos.remove_keyword("Rome", folder / "a.jpg")
            photos.export_decisions(home / "export.jsonl")
        shutil.copytree(home / "index", home / "undone")
        with Collection.open(home / "undone", model=ColourEncoder(home)) as photos:
            states = [keywords(photos)]
            while photos.undo():
                states.append(keywords(photos))
        move_to_root(home)
        export = home / "export.jsonl"
        export.write_text(export.read_text().replace(str(home), ""))
        (home / "states.json").write_text(json.dumps(states))
        index = [home / "index" / "catalogue.sqlite", home / "index" / "vectors.bin"]
        index.append(home / "index" / "decisions-backup.jsonl")
        files = [*index, export, home / "states.json", *folder.iterdir()]
        with zipfile.ZipFile(Path(__file__).with_name("decisions-1.zip"), "w") as packed:
            for path in [*files, *(home / "untouched").iterdir()]:
                content, inside = path.read_bytes(), path.relative_to(home).as_posix()
                assert home.name.encode() not in content, path
                packed.writestr(inside, content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
