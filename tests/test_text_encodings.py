import pytest

from pictopic.text_encodings import detect_encoding


@pytest.mark.parametrize(
    ("keywords", "encoding"),
    [("España", "cp1252"), ("niño; crème", "cp1252"), ("Łódź", "cp1250"), ("зима", "cp1251")],
)
def test_a_word_or_two_are_read_right(keywords, encoding):
    table = f"file,keywords\n1.jpg,{keywords}\n"
    data = table.encode(encoding)
    assert data.decode(detect_encoding(data)) == table
