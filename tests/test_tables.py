import bz2
import csv
import gzip
import lzma

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pictopic import tables
from pictopic.errors import FileError
from pictopic.tables import read_table

REQUIRED, OPTIONAL = {"id": [], "text": ["body"]}, {"keywords": ["tags"]}


def rows(path):
    table = read_table(path, REQUIRED, OPTIONAL)
    return [(row.line, row["id"], row["text"], row["keywords"]) for row in table]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_rows_know_their_line_in_any_compression(tmp_path, pack):
    (tmp_path / "t").write_bytes(pack(b'Title\nID;Body (plain)\n007;"two\nlines"\n\n2;b\n'))
    assert rows(tmp_path / "t") == [(3, "007", "two\nlines", ""), (6, "2", "b", "")]


def test_json_keeps_lists_and_the_spelling_of_numbers(tmp_path):
    path = tmp_path / "t.jsonl"
    path.write_text('{"id": 1.50, "text": null, "tags": ["a; b", 3], "other": {}}')
    (row,) = read_table(path, REQUIRED, OPTIONAL)
    assert (row["id"], row["text"], row.cells["keywords"]) == ("1.50", "", [("a; b", "3")])
    path.write_text('[\n  {"id": 1, "text": "a"}\n]')
    assert rows(path) == [(1, "1", "a", "")]


@given(
    texts=st.lists(st.text("ab é東😀\"',;|\t\n{[", max_size=12), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [text for _, _, text, _ in rows(path)] == [text.strip() for text in texts]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_table_longer_than_the_encoding_sample_is_streamed(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(tables, "_ENCODING_SAMPLE_BYTES", 101)
    path = tmp_path / "t.jsonl"
    path.write_text('{"id": 1, "text": "東京東京"}\n' * 100 + "{broken\n", encoding)
    table = read_table(path, REQUIRED)
    assert next(table)["text"] == "東京東京"
    with pytest.raises(FileError, match="line 101 is not valid JSON"):
        list(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"id": 1, "words": "a"}', "no text column: the header has 'id', 'words'"),
        (b'{"id": 1, "text": {"a": 1}}', "line 1 has nested JSON"),
        (gzip.compress(b"id,text\n1,a\n", mtime=0)[:-9], "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\0\1\2\3", "not a text table"),
    ],
)
def test_errors_name_their_cause(tmp_path, content, message):
    (tmp_path / "t").write_bytes(content)
    with pytest.raises(FileError, match=message):
        rows(tmp_path / "t")


def test_a_sheet_with_a_far_stray_cell_is_refused_before_it_is_laid_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "id"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FileError, match="reaches cell XFD1048576"):
        rows(tmp_path / "t.xlsx")


def test_a_markdown_fence_is_no_row(tmp_path):
    (tmp_path / "t.csv").write_text("```csv\nid,text\n1,a\n```\n")
    assert rows(tmp_path / "t.csv") == [(3, "1", "a", "")]
