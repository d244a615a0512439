"""A sentence encoder that knows the planted themes, and gives other words a direction by chance."""

import re
import zlib

import numpy as np
from themed_texts import THEMES


def _direction(name):
    return np.random.default_rng(zlib.crc32(name.encode())).normal(size=384)


_THEME_OF = {
    word: f"theme {n}" for n, theme in enumerate(THEMES) for word in " ".join(theme).split()
}


class ThemeEncoder:
    name = "themes"

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.tile(0.01 * _direction("anything"), (len(texts), 1))
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                if word in _THEME_OF:
                    vector += _direction(_THEME_OF[word])
                vector += 0.5 * (word not in ("the", "and")) * _direction(word)
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
