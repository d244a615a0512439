import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pictopic.text.vietnamese import continuations, join_syllables

TEXT = (
    "Ngày 12 , Ủy ban nhân dân TP Hồ Chí Minh cho biết thị trường bất động sản và điện thoại"
    " di động của Việt Nam tăng 5 % . \n Học sinh học sinh học ở câu lạc bộ"
)
SENTENCE = TEXT.split(" ")


@pytest.mark.filterwarnings("ignore")
@settings(deadline=None, derandomize=True)
@example(SENTENCE)
@given(st.lists(st.sampled_from([*SENTENCE, "zzz"]), min_size=1))
def test_labels_are_those_of_pyvi(tokens):
    from pyvi.ViTokenizer import ViTokenizer

    labels = ViTokenizer.model.predict_single(ViTokenizer.sent2features(tokens, False))
    assert continuations(tokens) == [label == "I_W" for label in labels]


@pytest.mark.parametrize("tokens", [[], ["nhà"], SENTENCE])
def test_no_syllable_is_lost(tokens):
    assert " ".join(join_syllables(tokens)) == " ".join(tokens)
