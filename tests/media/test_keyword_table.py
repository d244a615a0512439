import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pictopic.errors import FileError, PictopicError
from pictopic.keywords import make_keyword, merge_keywords
from pictopic.media.keyword_cells import write_cell
from pictopic.media.keyword_table import read_keyword_table
from pictopic.spreadsheet import spreadsheet_csv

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
    "classes": "image,class\ntrip/a.jpg,Café\nb.jpg,2012\ntrip/a.jpg,Places|Rome\nc.jpg,\n",
    "from the web": CLEAN.replace("é", "&eacute;").replace("|", " &gt; "),
    "columns": "file,Tag 1,Tag 2\ntrip/a.jpg,Café,Places|Rome\nb.jpg,,2012\nc.jpg,,\n",
    "spilled": "file,keywords\ntrip/a.jpg,Café,Places|Rome\nb.jpg,2012,\nc.jpg\n",
    "folder": "folder,file,keywords\ntrip,a.jpg,Café;Places|Rome\n,b.jpg,2012\n.,c.jpg,\n",
    "pandas": "file,tags\ntrip/a.jpg,\"['Café', 'Places|Rome']\"\nb.jpg,[2012]\nc.jpg,[]\n",
    "JSON Lines": '{"file": "c.jpg"}\n{"file": "b.jpg", "tags": 2012}\n\n'
    '{"path": "trip/a.jpg", "keywords": ["Café", "Places|Rome"]}',
}


def read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "table").write_bytes(text.encode(encoding))
    return read_keyword_table(tmp_path / "table", **options)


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
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, text, message):
    with pytest.raises(FileError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("plain_rows", [0, 500])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Łódź"),
        ("cp1250", "Třeboň; Plzeň; řeka"),
        ("cp1251", "Байкал; озеро"),
        ("cp1252", "château; crème brûlée; été"),
        ("cp1254", "Kadıköy; İstanbul"),
        ("cp1258", "Đa\u0300 Nă\u0303ng; biê\u0309n"),
        ("cp932", "富士山; 京都の紅葉"),
    ],
)
def test_code_pages(tmp_path, encoding, words, plain_rows):
    plain = "".join(f"IMG_{number}.jpg,old town; sky\n" for number in range(plain_rows))
    text = f"file,tags\n{plain}a.jpg,{words}\n"
    assert read(tmp_path, text, encoding) == read(tmp_path, text)


def test_a_named_encoding_overrules_and_is_checked(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("file,tags\na.jpg,Muğla".encode("cp1254"))
    assert read_keyword_table(path, encoding="windows-1254") == {"a.jpg": (("Muğla",),)}
    with pytest.raises(FileError, match="it is not utf-8"):
        read_keyword_table(path, encoding="utf-8")
    for name in "turkish", "zip", "":
        with pytest.raises(PictopicError, match="is not an encoding"):
            read_keyword_table(path, encoding=name)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("B&amp;W, fog", ["B&W", "fog"]),
        ("B&amp;amp;W, l&#39;eau, caf&#xE9;", ["B&W", "l'eau", "café"]),
        ("mist, fog;", ["mist", "fog"]),
        ("black&white; fog&swamp; mist", ["black&white", "fog&swamp", "mist"]),
    ],
)
def test_one_odd_row_leaves_the_others_alone(tmp_path, cell, names):
    rows = read(tmp_path, f'file,tags\na.jpg,"sky, sea"\nb.jpg,"{cell}"\nc.jpg,"sun, sand"\n')
    assert (rows["a.jpg"], rows["b.jpg"]) == ((("sky",), ("sea",)), tuple(zip(names)))


def test_a_name_with_a_comma_stays_whole_where_it_mostly_stands_alone(tmp_path):
    text = 'file,tags\na.jpg,"Doe, Jo"\nb.jpg,"Doe, Jo"\nc.jpg,"Doe, Jo; sky"\n'
    assert read(tmp_path, text)["a.jpg"] == (("Doe, Jo",),)


def test_a_named_column_is_the_only_one_read(tmp_path):
    text = "file,Bird species,tags\na.jpg,Heron,sky\n"
    assert read(tmp_path, text, column="bird_species") == {"a.jpg": (("Heron",),)}
    with pytest.raises(FileError, match="no genus column: the header has 'file', 'Bird species'"):
        read(tmp_path, text, column="genus")


PIECES = st.sampled_from([*"aé東;,|=+-@'\"[]&\t\n ，1", " > ", "&amp;", "amp"])
KEYWORDS = st.lists(st.lists(PIECES, max_size=4).map("".join), max_size=2).map(make_keyword)


@given(st.lists(st.lists(KEYWORDS, max_size=3).map(merge_keywords), min_size=1, max_size=4))
def test_written_keywords_read_back_whole(tmp_path_factory, photos):
    expected = {f"-{number}.jpg": keywords for number, keywords in enumerate(photos)}
    rows = [(name, write_cell(keywords), "") for name, keywords in expected.items()]
    path = tmp_path_factory.getbasetemp() / "list.csv"
    path.write_bytes(spreadsheet_csv(("file", "keywords", "title"), rows))
    assert read_keyword_table(path) == expected
