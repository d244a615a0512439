"""Texts that are clustered together, each split into words once."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats
from pictopic.corpus import TopicModel
from pictopic.encoders.sentences import SentenceEncoder
from pictopic.text import Analyzer
from pictopic.text.counting import count_known
from pictopic.text.words import GAP

_SHARED_BY, _SHARED_BY_FEW = 0.7, 0.82
_FEW_TEXTS = 10

# What web pages say about themselves, whatever their subject.
_WEB_WORDS = (
    "home homepage page site website web official welcome online free information info click"
    " wikipedia wiki encyclopedia amazon.com com org edu gov www html inc ltd llc login provide"
)


class Batch:
    def __init__(
        self,
        texts: Sequence[str],
        analyzer: Analyzer,
        topics: TopicModel | None,
        query: str,
        encoder: SentenceEncoder | None = None,
    ) -> None:
        self.texts, self.analyzer, self.topics, self.encoder = texts, analyzer, topics, encoder
        self.tokens = [analyzer.tokens(text) for text in texts]
        self.terms = [analyzer.terms(tokens) for tokens in self.tokens]
        words = list({token: None for tokens in self.tokens for token in tokens})
        self.stems_of = {word: tuple(analyzer.stems(analyzer.terms([word]))) for word in words}
        self.query_terms = {*analyzer(query), *self._shared_terms()}
        self.query_stems = set(analyzer.stems(self.query_terms))
        self.web_stems = set(analyzer.stems(_WEB_WORDS.split()))

    def __len__(self) -> int:
        return len(self.texts)

    def _shared_terms(self) -> list[str]:
        """Words in nearly every text were probably searched for, and tell none apart."""
        least = max(3, min(_FEW_TEXTS, _SHARED_BY_FEW * len(self)), _SHARED_BY * len(self))
        forms = Counter(term for terms in self.terms for term in dict.fromkeys(terms))
        by_use = [term for term, _ in forms.most_common()]
        stem_of = dict(zip(by_use, self.analyzer.stems(by_use), strict=True))
        usual_form = {stem_of[term]: term for term in reversed(by_use)}
        spread = Counter(stem for terms in self.terms for stem in {stem_of[t] for t in terms})
        return [usual_form[stem] for stem, texts in spread.items() if texts >= least]

    @cached_property
    def _query_pattern(self) -> re.Pattern[str] | None:
        """The query's words. Their other forms may show a sense, and do not count."""
        words = [
            re.escape(word.removesuffix("'s"))
            for word, stems in self.stems_of.items()
            if stems and self.query_terms.issuperset(self.analyzer.terms_of(word))
        ]
        return re.compile(rf"(?<!\w)(?:{'|'.join(words)})(?!\w)") if words else None

    def meanings(self, texts: Sequence[str]) -> Floats:
        """Sentence vectors. The query is left out, or it would outweigh what shows its sense."""
        if self.encoder is None:
            return np.zeros((len(texts), 0), np.float32)
        query = self._query_pattern
        return self.encoder.encode([query.sub("", text) for text in texts] if query else texts)

    @cached_property
    def vectors(self) -> Floats:
        return self.meanings(self.texts)

    def telling_terms(self) -> list[list[str]]:
        """Each text's stems and pairs of neighbouring stems, without those that tell nothing."""
        found = []
        for tokens in self.tokens:
            stems = (stem for word in tokens for stem in self.stems_of[word] or [GAP])
            kept = [GAP if stem in self.web_stems else stem for stem in stems]
            pairs = (p for p in pairwise(kept) if all(p) and not self.query_stems.issuperset(p))
            words = (stem for stem in kept if stem and stem not in self.query_stems)
            found.append([*words, *map("_".join, pairs)])
        return found

    @cached_property
    def mixtures(self) -> NDArray[np.float64]:
        """Texts by topics. Without a model there are no columns."""
        return self.topics.infer_terms(self.terms) if self.topics else np.zeros((len(self), 0))


def count_terms(documents: Sequence[Sequence[str]]) -> Any:
    terms = sorted({term for terms in documents for term in terms})
    return count_known(documents, {term: column for column, term in enumerate(terms)})
