import copy
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from pictopic.errors import PictopicError
from pictopic.text import Analyzer, detect_language, fold, strip_markup


def test_terms_leave_out_function_words_numbers_and_addresses():
    text = "On 3rd May, Apple’s ﬁrst Java™ com\xadputer cost $1,299.50: see https://a.example/b"
    assert Analyzer()(text) == ["apple", "first", "java", "computer", "cost", "see"]


def test_names_with_marks_stay_whole():
    terms = Analyzer()("AT&T, C++, the U.S. B-52 and long-range x-ray")
    assert terms == ["at&t", "c++", "u.s.", "b-52", "long", "range", "x-ray"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_vietnamese_syllables_become_words(form):
    text = unicodedata.normalize(form, "Thị trường điện thoại của Việt Nam")
    assert Analyzer("vi")(text) == ["thị trường", "điện thoại", "việt nam"]


def test_both_places_of_a_vietnamese_tone_count_together():
    assert fold("Hoà thuỷ", "vi") == fold("hòa thủy", "vi") == "hòa thủy"
    assert fold("quý hoàng", "vi") == "quý hoàng"


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("fr", "L'éléphant et la girafe", ["éléphant", "girafe"]),
        ("hi", "हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("zh", "北京大学", ["北京", "京大", "大学"]),
    ],
)
def test_other_languages(language, text, terms):
    assert Analyzer(language)(text) == terms


def test_stems_where_the_language_has_a_stemmer():
    assert Analyzer("en-GB").stems(["libraries", "library"]) == ["librari", "librari"]
    assert Analyzer("vi").stems(["di động"]) == ["di động"]


def test_a_language_name_is_not_a_code():
    with pytest.raises(PictopicError, match="language code"):
        Analyzer("english")


def test_an_analyzer_serves_scikit_learn():
    vectorizer = CountVectorizer(analyzer=copy.deepcopy(Analyzer())).fit(["The tigers hunt."])
    assert list(vectorizer.get_feature_names_out()) == ["hunt", "tigers"]


@given(st.text(st.characters()))
def test_any_text_gives_printable_terms(text):
    assert all(term.encode() and term == term.lower() for term in Analyzer()(text))


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ([], "en"),
        (["Jaguar cars", "mac os x tiger download"], "en"),
        (["điện thoại di động"], "vi"),
        (["Katzen und Hunde spielen im Garten"], "de"),
    ],
)
def test_language_detection(texts, language):
    assert detect_language(texts) == language


@pytest.mark.parametrize(
    ("snippet", "text"),
    [
        ("Tom &amp;amp; <b>Jerry</b>'s", "Tom & Jerry's"),
        ("&lt;b&gt;Jaguar&lt;/b&gt;<br/>cars", "Jaguar cars"),
        ("if a <b and c> d, R&D&copy", "if a <b and c> d, R&D&copy"),
        ("x < y > z", "x < y > z"),
    ],
)
def test_markup_is_stripped(snippet, text):
    assert strip_markup(snippet) == text
