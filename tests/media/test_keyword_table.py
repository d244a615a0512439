import openpyxl
import pytest

from pictopic.errors import FileError
from pictopic.media.keyword_table import read_keyword_table

EXPECTED = {"trip/a.jpg": (("Café",), ("Places", "Rome")), "b.jpg": (("2012",),), "c.jpg": ()}
CLEAN = "file,keywords\ntrip/a.jpg,Café; Places|Rome\nb.jpg,2012\nc.jpg,\n"
FORMS = {
    "clean": CLEAN,
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "title rows": "Keywords\nExported 1 May, by Ann\n\n" + CLEAN + ",\n",
    "two exports joined": CLEAN + CLEAN,
    "Windows": 'sep=;\nFile Name;Tags\ntrip\\a.jpg;"Café, Places > Rome"\nb.jpg;2012\nc.jpg\n',
    "tabs": "n\tTags\tPath\n1\tCafé;Places|Rome\ttrip/a.jpg\n2\t2012\tb.jpg\n3\t\tc.jpg\n",
    "long": "image,tag\ntrip/a.jpg,Café\nb.jpg,2012\ntrip/a.jpg,Places|Rome\nc.jpg,\n",
    "columns": "file,Tag 1,Tag 2\ntrip/a.jpg,Café,Places|Rome\nb.jpg,,2012\nc.jpg,,\n",
    "spilled": "file,keywords\ntrip/a.jpg,Café,Places|Rome\nb.jpg,2012,\nc.jpg\n",
    "folder": "folder,file,keywords\ntrip,a.jpg,Café;Places|Rome\n,b.jpg,2012\n.,c.jpg,\n",
    "pandas": "file,tags\ntrip/a.jpg,\"['Café', 'Places|Rome']\"\nb.jpg,[2012]\nc.jpg,[]\n",
    "JSON Lines": '{"file": "c.jpg"}\n{"file": "b.jpg", "tags": 2012}\n\n'
    '{"path": "trip/a.jpg", "keywords": ["Café", "Places|Rome"]}',
}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table").write_bytes(text.encode(encoding))
    return read_keyword_table(tmp_path / "table")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["niño", "Zürich", "€5", "Ærø", "O’Brien", "São João", "x"])
def test_short_files_in_each_encoding(tmp_path, encoding, word):
    assert read(tmp_path, f"file,tags\r\na.jpg,{word}\r\n", encoding) == {"a.jpg": ((word,),)}


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Archive"], [], ["Photo", "Keywords"], ["trip\\a.jpg", "Café", "Places|Rome"]):
        sheet.append([None, *row])
    sheet.append([None, "b.jpg", 2012.0])
    sheet.append([None, "c.jpg"])
    book.save(tmp_path / "a.xlsx")
    assert read_keyword_table(tmp_path / "a.xlsx") == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        'file,keywords\na.jpg,"Paris, France; sky; sea"',
        'file,keyword\na.jpg,"Paris, France"\na.jpg,sky\na.jpg,sea',
        '{"file": "a.jpg", "keywords": ["Paris, France", "sky", "sea"]}',
    ],
)
def test_a_comma_is_kept_where_something_else_separates(tmp_path, text):
    assert read(tmp_path, text) == {"a.jpg": (("Paris, France",), ("sky",), ("sea",))}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("file,words\na.jpg,sky", "no keywords column: the header has 'file', 'words'"),
        ("file,keywords,rating\na.jpg,sky,sea,5", "line 2 has 4 cells"),
        ('file,keywords\na.jpg,"sky\nb.jpg,sea', "line 2: a quoted cell"),
        ("file,keywords\na.jpg,sky\n,sea", "line 3 has keywords but no file name"),
        ("file,keywords\na.jpg,Москва", "save the table as UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, text, message):
    with pytest.raises(FileError, match=message):
        read(tmp_path, text, "cp1251")
