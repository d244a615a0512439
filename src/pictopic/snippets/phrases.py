"""The words and phrases of a batch that could serve as labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pictopic.snippets.batch import Batch
from pictopic.text import fold
from pictopic.text.counting import t_score
from pictopic.text.grammar import ARTICLES, LINKS, NUMBERS_IN_NAMES, ends_name

MAX_PHRASE_WORDS = 5
MAX_LABEL_CHARACTERS = 48
COLLOCATION_T_SCORE = 2.0

Key = tuple[str, ...]
"""A phrase as stems, so that "Polar Bears" and "polar bear" are one."""


class Phrases:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._keys = {
            word: " ".join(stems) or fold(word, batch.analyzer.language)
            for word, stems in batch.stems_of.items()
        }
        self.stems_of = {self._keys[word]: stems for word, stems in batch.stems_of.items() if stems}
        self.of_text = [list(self._phrases(tokens)) for tokens in batch.tokens]
        self.spread = Counter(key for found in self.of_text for key in {key for key, _ in found})
        self._counts = Counter(key for found in self.of_text for key, _ in found)
        self._total = sum(map(len, batch.terms))

    def _phrases(self, tokens: Sequence[str]) -> Iterator[tuple[Key, int]]:
        """Each phrase with the place where it starts."""
        keys = [self._keys[token] for token in tokens]
        for start, first in enumerate(tokens):
            if self.batch.stems_of[first]:
                yield (keys[start],), start
            elif first not in NUMBERS_IN_NAMES:
                continue
            for end in range(start + 1, min(start + MAX_PHRASE_WORDS, len(tokens))):
                if keys[end] in keys[start:end]:
                    break
                if self.batch.stems_of[tokens[end]] or ends_name(tokens, end):
                    yield tuple(keys[start : end + 1]), start
                elif keys[end] not in LINKS and keys[end] not in ARTICLES:
                    break

    def stems(self, key: Key) -> set[str]:
        return {stem for word in key for stem in self.stems_of.get(word, ())}

    def telling(self, key: Key) -> frozenset[str]:
        """The phrase's stems and numbers that could tell one cluster from another."""
        marks = {word for word in key if word not in self.stems_of} - LINKS - ARTICLES
        return frozenset((self.stems(key) | marks) - self.batch.query_stems - self.batch.web_stems)

    def spellings(self, members: Sequence[int], keys: Sequence[Key]) -> dict[Key, str]:
        """How these texts write each phrase: in its commonest form, with the fewest capitals."""
        forms: dict[Key, Counter[str]] = {key: Counter() for key in keys}
        for member in members:
            for key, start in self.of_text[member]:
                if key in forms:
                    words = self.batch.tokens[member][start : start + len(key)]
                    forms[key][" ".join(words).removesuffix("'s")] += 1
        return {key: usual_form(written) for key, written in forms.items()}

    def t_score(self, key: Key) -> float:
        """Of the weakest joint in the phrase. A single word has the threshold, as in the thesis."""
        if len(key) == 1:
            return COLLOCATION_T_SCORE
        together = self._counts[key]
        return min(
            float(t_score(together, *self._either_side(key, joint), self._total))
            for joint in range(1, len(key))
        )

    def _either_side(self, key: Key, joint: int) -> tuple[int, int]:
        return self._counts[key[:joint]], self._counts[key[joint:]]

    def is_known_collocation(self, spelling: str) -> bool:
        """Whether the universal corpus has each of its pairs of neighbours as a collocation."""
        analyzer, topics = self.batch.analyzer, self.batch.topics
        pairs = list(pairwise(analyzer.terms_and_gaps(analyzer.tokens(spelling))))
        return bool(topics and pairs and all(pair in topics.collocations for pair in pairs))


def usual_form(written: Counter[str]) -> str:
    by_letters: dict[str, list[str]] = defaultdict(list)
    for form, _ in written.most_common():
        by_letters[form.lower()].append(form)
    forms = max(by_letters.values(), key=lambda forms: sum(map(written.__getitem__, forms)))
    # Headlines capitalise every word, so a form with fewer capitals wins unless it is a stray.
    stray = written[forms[0]] / (3 if " " in forms[0] else 8)
    common = [form for form in forms if written[form] >= stray]
    return min(common, key=lambda form: sum(map(str.isupper, form)))
