"""How well each likely photo fits each passage, read in the light of the whole article."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first
from pictopic.collection.progress import Progress
from pictopic.collection.search.articles.figurative import is_about_affairs
from pictopic.collection.search.articles.mentions import Mention, Mentions
from pictopic.collection.search.articles.outline import Outline, common_words
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

_TEXTS_A_SCAN = 16
_CANDIDATES, _FEWEST_A_TEXT = 1500, 6
_USUAL_POINTS = -2.5  # of a photo for an unrelated text
_USUAL_LIFT, _LIFT_WEIGHT = 3.3, 0.6
_BY_CHANCE = [1.0, 2.2]  # the evidence of unrelated prose, among 100 photos and a million
# The best of ten passages does better by chance alone, and the mean of ten does worse.
_LUCK = [0.8, -0.25]
_DOUBT = 0.3  # what a passage may lack, in an article that has photos
_COHERENCE, _ARTICLE_SHARE = [0.45, 0.75], [0.1, 0.8]
_SECTION_SHARE, _HEADING_SHARE, _TITLE_SHARE = 0.4, 0.3, 0.2
_SUBJECT_SHARE, _SUBJECT_AGREEMENT = 0.7, 0.6
_LIFT_SHARE = 0.7  # of the order; the rest is the points
_LIFT_BEHIND, _POINTS_BEHIND = 1.5, 2.0  # past these, a photo shows something else than the best
_OCCASION_SHARE = 0.2  # of the passages; any long text names some country in passing
_INHERITED = 0.75


class Fit(NamedTuple):
    photos: Ids
    """The candidates."""
    scores: Floats
    """Passages x candidates, in points."""
    suits: Mask
    """Where a photo is good enough to propose for a passage."""
    looks: Mask
    """Where its pixels alone make it so."""
    whole: Floats
    """By photo id, for the article as a whole."""
    mentions: list[list[Mention]]
    """For each passage, with those of its heading and of the title."""


class _Texts(NamedTuple):
    """The passages, followed by the title, the headings and the common words."""

    vectors: Floats
    mentions: list[list[Mention]]
    about_affairs: bool


class Fitting:
    def __init__(
        self, snapshot: Snapshot, words: WordVectors, offered: Mask, article: Outline
    ) -> None:
        self._snapshot, self._words, self._offered = snapshot, words, offered
        self._article, self._count = article, len(article.passages)
        self._headings = list(filter(None, dict.fromkeys([article.title, *article.headings])))
        self._sections = np.array([passage.section for passage in article.passages])
        self._leaders = int(np.clip(offered.sum() // 500, 1, 10))

    def fit(self, reader: Mentions, progress: Progress) -> Fit:
        texts = self._read(reader, progress)
        photos, usual, whole = self._scan(texts)
        similarity = self._snapshot.vectors.dot(texts.vectors, photos)
        points, lift = self._points(similarity, photos), self._over_neutral(similarity, photos)
        lift -= usual[:, None]
        share = self._article_share(lift[: self._count])
        subject = self._subject(lift)
        points, lift = (self._in_context(rows, share, subject) for rows in (points, lift))
        looks = self._looks(points, lift, share)
        scores = points + _LIFT_SHARE * (lift + _USUAL_POINTS - 1 - points)
        mentions = [self._inherited(texts.mentions, at) for at in range(self._count)]
        counts = Counter(each.reason for some in mentions for each in some)
        least = math.inf if texts.about_affairs else _OCCASION_SHARE * self._count
        themes = {reason for reason, count in counts.items() if count >= least}
        suits = looks.copy()
        for at, some in enumerate(mentions):
            own = [each.reason for each in texts.mentions[at]]
            has = [self._snapshot.mask(each.photos)[photos] for each in some]
            for each, carriers in zip(some, has, strict=True):
                scores[at, carriers] += each.points * (1 if each.reason in own else _INHERITED)
            suits[at] |= _named(some, has, points[at], set() if looks[at].any() else themes)
        return Fit(photos, scores, suits, looks, whole, mentions)

    def _read(self, reader: Mentions, progress: Progress) -> _Texts:
        texts = [passage.text for passage in self._article.passages] + self._headings
        encoded: dict[str, Floats] = {}

        def read(figurative: bool) -> tuple[list[str], list[list[Mention]]]:
            seen, mentions = [], []
            for start in range(0, len(texts), _TEXTS_A_SCAN):
                some = [reader.read(text, figurative) for text in texts[start:][:_TEXTS_A_SCAN]]
                if new := list({text: None for text, _ in some if text not in encoded}):
                    vectors = self._snapshot.model.encoder.encode_texts(new)
                    encoded.update(zip(new, vectors, strict=True))
                seen += [text for text, _ in some]
                mentions += [found for _, found in some]
                progress("Reading passages", len(seen), len(texts))
            return seen, mentions

        seen, mentions = read(figurative=False)
        passages = np.array([encoded[text] for text in seen[: self._count]])
        if about_affairs := is_about_affairs(self._words, passages):
            seen, mentions = read(figurative=True)
        common = [] if about_affairs else common_words(seen[: self._count])
        vectors = np.vstack([[encoded[text] for text in seen], self._words.of_texts(common)])
        return _Texts(vectors, mentions + [[] for _ in common], about_affairs)

    def _scan(self, texts: _Texts) -> tuple[Ids, Floats, Floats]:
        """The candidates, each text's usual lift, and each photo's mean points."""
        snapshot, offered, every = self._snapshot, self._offered, slice(None)
        each = max(_CANDIDATES // len(texts.vectors), _FEWEST_A_TEXT)
        candidates, usual, whole = [], [], np.zeros(snapshot.size, np.float32)
        for start in range(0, len(texts.vectors), _TEXTS_A_SCAN):
            similarities = snapshot.similarities(texts.vectors[start : start + _TEXTS_A_SCAN])
            for at, similarity in enumerate(similarities, start):
                usual.append(self._over_neutral(similarity, every)[offered].mean())
                points = self._points(similarity, every)
                candidates.append(best_first(points, offered, each // 2))
                for mention in texts.mentions[at]:
                    points[mention.photos] += mention.points
                candidates.append(best_first(points, offered, each))
                whole += points / len(texts.vectors)
        candidates.append(best_first(whole, offered, _CANDIDATES // 3))
        return np.unique(np.concatenate(candidates)), np.minimum(usual, 0), whole

    def _points(self, similarity: Floats, photos: Ids | slice) -> Floats:
        """Above zero, a text is about as good for a photo as the best everyday subject."""
        baselines = self._snapshot.baselines
        return baselines.points(similarity, baselines.strict[photos])

    def _over_neutral(self, similarity: Floats, photos: Ids | slice) -> Floats:
        """Less the text's mean, it is the lift: how far a text singles a photo out."""
        return self._snapshot.baselines.points(similarity, self._snapshot.to_neutral_word[photos])

    def _top(self, rows: Floats, count: int) -> Floats:
        return np.asarray(np.partition(rows, -count, axis=-1)[..., -count:].mean(axis=-1))

    def _article_share(self, lift: Floats) -> float:
        """Large if the passages single out the same photos, as in an article on one subject."""
        together, apart = (
            self._top(lift.mean(axis=0), self._leaders),
            self._top(lift, self._leaders),
        )
        return float(np.interp(together / max(apart.mean(), 1e-6), _COHERENCE, _ARTICLE_SHARE))

    def _subject(self, lift: Floats) -> int | None:
        """The row of the commonest word that singles out much the same photos as the article."""
        whole = lift[: self._count].mean(axis=0)
        least = _SUBJECT_AGREEMENT * self._top(whole, self._leaders)
        for row in range(self._count + len(self._headings), len(lift)):
            leaders = np.argsort(-lift[row])[: self._leaders]
            if min(whole[leaders].mean(), lift[row, leaders].mean()) >= least:
                return row
        return None

    def _in_context(self, rows: Floats, article_share: float, subject: int | None) -> Floats:
        """Each passage's row, mixed with those of its section and of the article."""
        own, headings = (
            rows[: self._count],
            dict(zip(self._headings, rows[self._count :], strict=False)),
        )
        whole, mixed = own.mean(axis=0), own.copy()
        if title := self._article.title:
            whole += _TITLE_SHARE * (headings[title] - whole)
        if subject is not None:
            whole += _SUBJECT_SHARE * (rows[subject] - whole)
        for section in np.unique(self._sections).tolist():
            if heading := self._article.headings[section]:
                members = self._sections == section
                around = own[members].mean(axis=0)
                around += _HEADING_SHARE * (headings[heading] - around)
                mixed[members] += _SECTION_SHARE * (around - own[members])
        mixed += article_share * (whole - mixed)
        return mixed

    def _looks(self, points: Floats, lift: Floats, article_share: float) -> Mask:
        """Passages whose best photos are no better than chance get none."""
        by_chance = np.interp(math.log10(self._offered.sum()), [2, 6], _BY_CHANCE)
        best = self._top(points, min(self._leaders, 3))
        evidence = best + _LIFT_WEIGHT * (self._top(lift, self._leaders) - _USUAL_LIFT)
        luck = np.interp(article_share, _ARTICLE_SHARE, _LUCK) * math.log10(self._count)
        is_visual = evidence >= by_chance - _DOUBT + 2 * min(luck, 0)
        is_visual &= evidence.max() >= by_chance + luck
        is_near = lift > self._top(lift, min(lift.shape[1], 3))[:, None] - _LIFT_BEHIND
        is_near &= points > np.minimum(best - _POINTS_BEHIND, 0)[:, None]
        return np.asarray(is_visual[:, None] & is_near)

    def _inherited(self, mentions: list[list[Mention]], passage: int) -> list[Mention]:
        above = self._article.title, self._article.headings[self._sections[passage]]
        rows = [self._count + self._headings.index(text) for text in above if text]
        return list(
            {each.reason: each for at in (*rows, passage) for each in mentions[at]}.values()
        )


def _named(mentions: list[Mention], carriers: list[Mask], points: Floats, themes: set[str]) -> Mask:
    """The photos that a passage finds by naming them. Of occasions, only its `themes` do so.

    Any text has some common keyword, such as "people", so those only order the photos.
    """
    named = np.zeros(len(points), np.bool_)
    for mention, has in zip(mentions, carriers, strict=True):
        if mention.kind == "name" or (mention.kind == "occasion" and mention.reason in themes):
            named |= has
        elif mention.kind == "private keyword":
            named |= has & (points + mention.points > _BY_CHANCE[0])
    return named
