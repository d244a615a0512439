"""Ads, or any short texts, prepared once for matching with pages."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from pictopic.arrays import Floats, best_first
from pictopic.corpus import Corpus, Document, TopicModel
from pictopic.corpus.archive import Archive, Arrays
from pictopic.encoders.sentences import SentenceEncoder
from pictopic.errors import ModelError, PictopicError
from pictopic.snippets.indexes import TermIndex, VectorIndex
from pictopic.snippets.rankers import MixedRanker, ThesisRanker, topic_vectors, with_topic_terms
from pictopic.snippets.reading import (
    analyzer_for,
    check_topics,
    choice,
    clean,
    encoder_for,
    refuse_one_string,
)
from pictopic.snippets.subjects import Subjects, subjects_for
from pictopic.text import Analyzer

METHODS = ("mixed", "ad", "ad-kw", "aak-exp", "ht")
INVENTORY_FILE = Archive("inventory", version=2)
CONSIDERED_ADS = 1000
SHOWN_WORDS = 8

_ADS_AT_ONCE = 256


@dataclass(frozen=True)
class Match:
    """`title` is the ad's title or opening. `words` and `topics` are shared with the page."""

    id: str
    score: float
    title: str
    words: list[str]
    topics: list[int]
    why: str


class Inventory:
    def __init__(
        self, method: str, titles: Mapping[str, str], ranker: MixedRanker | ThesisRanker
    ) -> None:
        self.method, self._ranker = method, ranker
        self._ids, self._titles = list(titles), dict(titles)
        topics = ranker.topics.topics(3) if ranker.topics else []
        self._topic_names = [f"topic {t.number} ({', '.join(t.words)})" for t in topics]

    def __len__(self) -> int:
        return len(self._ids)

    @classmethod
    def prepare(
        cls,
        ads: Iterable[str | Document],
        *,
        method: str = "mixed",
        topics: TopicModel | None = None,
        corpus: Corpus | Iterable[str] | None = None,
        language: str | None = None,
        encoder: SentenceEncoder | str | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> Self:
        """An ad given as a string has its position, from "0", as its id."""
        method = choice(method, METHODS, "method")
        check_topics(method, topics)
        refuse_one_string(ads)
        if (method == "aak-exp") != (corpus is not None):
            raise PictopicError("the method aak-exp needs --corpus, and no other method uses it")
        given = [
            ad if isinstance(ad, Document) else Document(str(n), text=clean(ad))
            for n, ad in enumerate(ads)
        ]
        if not given:
            raise PictopicError("there are no ads to match with")
        titles = {ad.id: ad.caption for ad in given}
        if len(titles) < len(given):
            ((repeated, _),) = Counter(ad.id for ad in given).most_common(1)
            raise PictopicError(f"the id {repeated!r} occurs twice; give each ad its own")
        texts = [
            clean((ad._replace(keywords="") if method == "ad" else ad).content) for ad in given
        ]
        analyzer = analyzer_for(texts, language, topics)
        words = list(map(analyzer, texts))

        if method != "mixed":
            terms = TermIndex.of(with_topic_terms(words, topics), damped=False)
            universal = None if corpus is None else _corpus_index(corpus, analyzer.language)
            return cls(method, titles, ThesisRanker(analyzer, terms, topics, universal))
        encoder = encoder_for(encoder, analyzer.language)
        sentences, subjects = _encode(texts, encoder, progress), subjects_for(encoder)
        vectors = {
            "sentences": VectorIndex.of(sentences),
            "subjects": VectorIndex.of(subjects.vectors(sentences)),
        }
        if topics:
            vectors["topics"] = VectorIndex.of(topic_vectors(words, topics))
        terms = TermIndex.of(list(map(analyzer.stems, words)), damped=True)
        return cls(method, titles, MixedRanker(analyzer, terms, topics, vectors, encoder, subjects))

    def match(self, page: str, limit: int | None = None, *, cut_off: bool = True) -> list[Match]:
        """The ads that suit the page, best first. Without `cut_off`, all ads."""
        if limit is not None and limit < 0:
            raise PictopicError("the limit cannot be negative")
        if not any(map(str.isalnum, page := clean(page))):
            return []
        ranking = self._ranker.rank(page)
        every_ad = np.ones(len(ranking.scores), np.bool_)
        rows = best_first(ranking.scores, every_ad, CONSIDERED_ADS if cut_off else limit)
        if cut_off and limit and ranking.suitable(rows[:limit]).all():  # the rest need no check
            rows = rows[:limit]
        elif cut_off:
            rows = rows[ranking.suitable(rows)][:limit]
        return [
            self._match(self._ids[row], float(ranking.scores[row]), words[:SHOWN_WORDS], topics)
            for row, (words, topics) in zip(rows, ranking.evidence(rows), strict=True)
        ]

    def _match(self, ad: str, score: float, words: list[str], topics: list[int]) -> Match:
        shared = filter(None, [", ".join(words), *(self._topic_names[t] for t in topics)])
        why = f"shares {text}" if (text := "; ".join(shared)) else "shares no word"
        return Match(ad, score, self._titles[ad], words, topics, why)

    def save(self, path: str | os.PathLike[str]) -> None:
        """One file, which also holds the topic model or corpus counts."""
        ranker = self._ranker
        header: dict[str, Any] = {
            "method": self.method,
            "titles": self._titles,
            "language": ranker.analyzer.language,
            "stop_words": sorted(ranker.analyzer.stop_words),
        }
        sections = {"terms": ranker.terms.parts()}
        if ranker.topics:
            without_quotes = replace(ranker.topics, examples=())
            header["topic_model"], sections["topic_model"] = without_quotes.parts()
        if isinstance(ranker, MixedRanker):
            header["encoder"] = ranker.encoder.name
            sections |= {name: index.parts() for name, index in ranker.vectors.items()}
            sections["subject_list"] = vars(ranker.subjects)
        elif ranker.corpus:
            sections["corpus"] = ranker.corpus.parts()
        arrays = {f"{name}/{key}": x for name, part in sections.items() for key, x in part.items()}
        INVENTORY_FILE.write(Path(path), header, arrays)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], encoder: SentenceEncoder | str | None = None
    ) -> Self:
        """An inventory that was prepared with an encoder of your own needs that encoder again."""
        with INVENTORY_FILE.reading(Path(path)) as (header, arrays):
            sections = _sections(arrays)
            method, titles = header["method"], header["titles"]
            analyzer = Analyzer(header["language"], header["stop_words"])
            terms = TermIndex.from_parts(sections.pop("terms"), damped=method == "mixed")
            topics = corpus = None
            if "topic_model" in header:
                topics = TopicModel.from_parts(header["topic_model"], sections.pop("topic_model"))
            if "corpus" in sections:
                corpus = TermIndex.from_parts(sections.pop("corpus"), damped=False)
            if method != "mixed":
                return cls(method, titles, ThesisRanker(analyzer, terms, topics, corpus))
            subjects = Subjects(**sections.pop("subject_list")) if header["version"] > 1 else None
            vectors = {name: VectorIndex(parts) for name, parts in sections.items()}
            prepared_with = header["encoder"]
        encoder = encoder_for(encoder, analyzer.language)
        if encoder.name != prepared_with:
            raise ModelError(f"{path} was prepared with {prepared_with}; give that with --model")
        subjects = subjects or subjects_for(encoder)
        return cls(method, titles, MixedRanker(analyzer, terms, topics, vectors, encoder, subjects))


def match(
    pages: Sequence[str],
    ads: Iterable[str | Document],
    *,
    limit: int | None = None,
    cut_off: bool = True,
    **preparation: Any,
) -> list[list[Match]]:
    """The matches of each page. Other options are those of `Inventory.prepare`."""
    refuse_one_string(pages)
    inventory = Inventory.prepare(ads, **preparation)
    return [inventory.match(page, limit, cut_off=cut_off) for page in pages]


def _corpus_index(corpus: Corpus | Iterable[str], language: str) -> TermIndex:
    if not isinstance(corpus, Corpus):
        corpus = Corpus.count(corpus, language=language, merge_plurals=False)
    return TermIndex(corpus.vocabulary, corpus.counts, damped=False)


def _encode(
    texts: Sequence[str], encoder: SentenceEncoder, progress: Callable[[str, int, int], None] | None
) -> Floats:
    """An empty text gets a zero vector, which matches nothing."""
    parts = []
    for start in range(0, len(texts), _ADS_AT_ONCE):
        part = texts[start : start + _ADS_AT_ONCE]
        parts.append(encoder.encode(part) * np.array(list(map(bool, part)))[:, None])
        if progress:
            progress("Preparing", start + len(part), len(texts))
    return np.concatenate(parts, dtype=np.float32)


def _sections(arrays: Arrays) -> dict[str, dict[str, Any]]:
    sections: dict[str, dict[str, Any]] = {}
    for key, array in arrays.items():
        section, _, name = key.partition("/")
        sections.setdefault(section, {})[name] = array
    return sections
