import numpy as np
import pytest

from pictopic.errors import FileError
from pictopic.text.word_vectors import read_word_vectors

WORDS = {"Polar_bear": [1, 2], "red": [4, 0], "car": [0, 2]}


@pytest.mark.parametrize("name", ["words.txt", "words.bin"])
def test_both_formats_give_words_phrases_and_zeros(tmp_path, name):
    def numbers(vector):
        return (
            np.array(vector, "<f4").tobytes() if name.endswith("bin") else b"%d %d" % tuple(vector)
        )

    lines = [word.encode() + b" " + numbers(vector) for word, vector in WORDS.items()]
    (tmp_path / name).write_bytes(b"\n".join([b"3 2", *lines]))
    vectors = read_word_vectors(tmp_path / name, ["polar bear", "Red car", "unknown"])
    assert vectors.tolist() == [[1, 2], [2, 1], [0, 0]]


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("some prose")
    with pytest.raises(FileError, match="word2vec"):
        read_word_vectors(tmp_path / "words.txt", ["car"])
