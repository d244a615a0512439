"""Texts to the arrays that the BERT graph takes."""

import numpy as np

from pictopic.arrays import Floats
from pictopic.encoders.cache import ConvertedModel
from pictopic.encoders.printable import printable


class SentenceInput:
    """The table holds a row for each token, and then one for each position."""

    def __init__(self, model: ConvertedModel) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(model.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._table = np.asarray(np.load(model.token_table, mmap_mode="r"))
        self._positions = self._table[-model.text_length :].astype(np.float32)

    def windows(self, text: str) -> list[Floats]:
        """The embedded tokens; of a long text, in equal parts that the model can take."""
        start, *ids, end = self._tokenizer.encode(printable(text)).ids
        count = max(1, -(-len(ids) // (len(self._positions) - 2)))
        return [
            self._table[[start, *part, end]] + self._positions[: len(part) + 2]
            for part in np.array_split(np.array(ids, np.int64), count)
        ]
