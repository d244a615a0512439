import gzip
import lzma

import pytest

from pictopic.corpus import ColumnNames, Document, Documents
from pictopic.errors import FileError


def test_a_compressed_table(tmp_path):
    path = tmp_path / "ads.csv.gz"
    path.write_bytes(gzip.compress(b"Title,Description,Keywords\nTea,<b>Green</b> &amp; black,cha"))
    assert list(Documents(path)) == [Document("1", "Tea", "Green & black", "cha")]


def test_columns_by_other_names(tmp_path):
    path = tmp_path / "hits.csv"
    path.write_text("url,query,title,id\na,tea,Green,7\n")
    columns = ColumnNames(id="URL", text="title", group="query")
    assert list(Documents(path, columns)) == [Document("a", text="Green", group="tea")]
    with pytest.raises(FileError, match="no topic column"):
        list(Documents(path, ColumnNames(text="title", group="topic")))


def test_ids_must_differ_within_a_group(tmp_path):
    path = tmp_path / "hits.csv"
    path.write_text("id,query,text\n1,tea,green\n1,car,red\n")
    assert len(Documents(path, ColumnNames(group="query")).distinct()) == 2
    with pytest.raises(FileError, match="'1' occurs twice"):
        Documents(path).distinct()


@pytest.mark.parametrize(
    ("content", "texts"), [("id\ttext\n1\ttea\n", ["tea"]), ("Tea\tis\ngood", ["Tea\tis\ngood"])]
)
def test_a_txt_file_is_a_table_only_with_a_header(tmp_path, content, texts):
    (tmp_path / "saved.txt").write_text(content)
    assert list(Documents(tmp_path / "saved.txt").texts()) == texts


def test_a_folder_skips_clutter_and_reports_what_it_cannot_read(tmp_path):
    files = {
        "a.md": "# Tea",
        "b.html": "",
        "b_files/frame.txt": "advert",
        "deep/c.TXT": "Coffee",
        "deep/._c.txt": "fork",
        "scan.txt": "%PDF",
        "photo.jpg": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    documents, steps = Documents(tmp_path), []
    assert list(documents.texts(lambda *step: steps.append(step))) == ["Tea", "", "Coffee"]
    assert [error.path for error in documents.skipped] == [str(tmp_path / "scan.txt")]
    assert steps[-1] == ("Reading", 4, 4)


def test_a_folder_of_compressed_files(tmp_path):
    (tmp_path / "a.md.gz").write_bytes(gzip.compress(b"# Tea"))
    (tmp_path / "b.TXT.XZ").write_bytes(lzma.compress("Café".encode("utf-16")))
    (tmp_path / "cut.txt.gz").write_bytes(gzip.compress(b"Cocoa")[:-10])
    (tmp_path / "plain.txt.bz2").write_text("Milk")
    documents = Documents(tmp_path)
    assert list(documents.texts()) == ["Tea", "Café"]
    assert len(documents.skipped) == 2


@pytest.mark.parametrize("content", [b"Tea", b"id\ttext\n1\tTea"])
def test_a_compressed_txt_file_is_a_page_or_a_table(tmp_path, content):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(content))
    assert list(Documents(tmp_path / "a.txt.gz").texts()) == ["Tea"]


def test_an_empty_folder(tmp_path):
    with pytest.raises(FileError, match="holds no"):
        list(Documents(tmp_path))
