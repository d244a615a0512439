"""Write an index and a topic model in today's formats, for later versions to be tested against.

Usage: PYTHONPATH=tests python tests/formats/make.py
Once a format has been released, its files stay as they are.
"""

import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from colour_world import COLOURS, ColourEncoder, write_photo
from themed_texts import themed_texts

from pictopic import Collection
from pictopic.corpus import TopicModel
from pictopic.corpus.model import MODEL_FILE
from pictopic.store.database import BACKUP
from pictopic.store.migrations import FORMAT_VERSION

HERE = Path(__file__).parent


def fill_index(home):
    folder = home / "photos"
    for number, colour in enumerate([*COLOURS] * 6):
        keywords = [f"Colours|{colour}"] * (number < 20)
        details = {} if number else {"caption": "Tromsø harbour", "rating": 4, "taken": "2020-06"}
        write_photo(folder / f"{number}.jpg", colour, keywords=keywords, **details)
    (folder / "empty.jpg").touch()
    (home / "tags.csv").write_text("file,keywords\n1.jpg,auto\n2.jpg,car\n")
    with Collection.open(home / "index", model=ColourEncoder(home)) as photos:
        photos.index(folder, tags=home / "tags.csv")
        photos.add_keyword("Trips|Oslo", folder / "3.jpg")
        photos.remove_keyword("red", folder / "4.jpg")
        photos.merge_keywords("auto", into="car")
        photos.write_sidecars(apply=True)
        photos.learn()


def move_to_root(home):
    """As if the photos were in /photos, so that no path of the making machine is kept."""
    with closing(sqlite3.connect(home / "index" / "catalogue.sqlite")) as catalogue:
        for table in "volumes", "folders", "keyword_tables":
            sql = f"UPDATE {table} SET path = substr(path, ?)"
            catalogue.execute(sql, [len(os.fsencode(home)) + 1])
        catalogue.execute("UPDATE keyword_tables SET folders = ?", [json.dumps(["/photos"])])
        catalogue.commit()
        catalogue.execute("VACUUM")
    backup = home / "index" / BACKUP
    backup.write_text(backup.read_text().replace(str(home), ""))


def main():
    with TemporaryDirectory() as name:
        home = Path(name).resolve()
        fill_index(home)
        move_to_root(home)
        with zipfile.ZipFile(HERE / f"index-{FORMAT_VERSION}.zip", "w") as packed:
            for path in sorted((home / "index").rglob("*")):
                if path.is_file() and path.suffix != ".lock":
                    content = path.read_bytes()
                    assert os.fsencode(home.name) not in content, path
                    inside = path.relative_to(home / "index").as_posix()
                    packed.writestr(inside, content, zipfile.ZIP_DEFLATED)
    TopicModel.train(themed_texts(60), "lda", 3).save(HERE / f"topics-{MODEL_FILE.version}.model")


if __name__ == "__main__":
    main()
