import textwrap

from hypothesis import given
from hypothesis import strategies as st

from pictopic.text import passages, sentences

ARTICLE = (
    "Dr. J. Smith paid $3.50 in the U.S. last year, e.g. for tea from the old harbour of London. "
    'He asked: "Was it worth it?" Nobody knew!'
)


def test_abbreviations_and_numbers_end_no_sentence():
    assert [sentence[-7:] for sentence in sentences(ARTICLE)] == ["London.", 'th it?"', "y knew!"]


def test_wrapped_lines_are_joined_and_headings_are_not():
    wrapped = "Tea prices\r\n" + textwrap.fill(ARTICLE, 86).replace("\n", "\r\n")
    assert sentences(wrapped) == ["Tea prices", *sentences(ARTICLE)]


def test_passages_follow_paragraphs_and_keep_a_heading_with_its_text():
    assert passages(f"Tea\n\n{ARTICLE}\n\n{ARTICLE}") == [f"Tea {ARTICLE}", ARTICLE]


def test_text_without_spaces_is_cut_too():
    assert [len(passage) for passage in passages("北京" * 100)] == [66, 66, 68]


def test_no_words_no_passages():
    assert passages(" \n* * *\n") == []


@given(st.lists(st.sampled_from(["Bear", "swims", "Mr.", "ends.", "now!\n\n", "x\n"]), max_size=80))
def test_passages_are_short_and_lose_nothing(words):
    found = passages(" ".join(words), max_words=7)
    assert all(len(passage.split()) <= 7 for passage in found)
    assert " ".join(found).split() == " ".join(words).split()
