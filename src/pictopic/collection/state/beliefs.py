"""What the index believes of each photo and keyword: what was learned, under what was decided."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, Ids, Mask
from pictopic.collection.state.explanations import Explanations
from pictopic.collection.state.kind_names import declared_kind, kind_by_name
from pictopic.collection.state.snapshot import Snapshot
from pictopic.keywords import KINDS, Kind
from pictopic.relevance.ranking import FULL_BELIEF, UNLIKELY, probability
from pictopic.relevance.related import RelatedKeywords
from pictopic.relevance.space import Space
from pictopic.relevance.traits import PERSON, KeywordTraits
from pictopic.store.learned import DOUBT, Learned
from pictopic.store.terms import Term

_CERTAIN = 30.0
_TYPED_UNSEEN = 2.0
_KNOWN_WORD = 0.25  # text agreement
_EXAMPLES_TO_TELL = 5


class Relative(NamedTuple):
    term: Term
    closeness: float


class Table(NamedTuple):
    """Cells of photos x keywords that are open to judgement. A keyword is a column of `Learned`."""

    photos: Ids
    columns: NDArray[np.int32]
    probabilities: Floats
    typed: Mask


class Beliefs:
    def __init__(self, snapshot: Snapshot, learned: Learned) -> None:
        self._store, self._snapshot, self.learned = snapshot.store, snapshot, learned
        self.is_default = learned.has(KeywordTraits)
        """Whether it is the relevance model, which has more to it than the paper's methods."""

    @cached_property
    def terms(self) -> list[Term]:
        """That of each column."""
        ids = self.learned.term_ids.tolist()
        terms = self._store.keywords.terms(ids)
        return [terms.get(term) or Term(term, ("",)) for term in ids]

    @cached_property
    def _meanings(self) -> Floats:
        return self.learned.part(Space).meanings

    @cached_property
    def traits(self) -> KeywordTraits:
        return self.learned.part(KeywordTraits)

    def knows(self, term: Term | None) -> bool:
        return term is not None and term.id in self.learned.columns

    def kind(self, term: Term) -> Kind:
        return kind_of(term, self._snapshot, self)

    def learned_kind(self, term: Term) -> Kind | None:
        if not (self.knows(term) and self.is_default):
            return None
        return KINDS[self.traits.kinds[self.learned.columns[term.id]]]

    def _is_only_where_typed(self, term: Term) -> bool:
        """The owner's word counts at once, before the next learning."""
        return declared_kind(term.path, self._snapshot.declared_kinds) in KINDS[PERSON:]

    @cached_property
    def _explanations(self) -> Explanations:
        return Explanations(self._snapshot, self.learned)

    def evidence(self, term: Term, photo_ids: Ids) -> list[str]:
        """For each photo, what speaks for a keyword that it lacks, or against one that it has."""
        kind = self.learned_kind(term)
        if kind is None or kind in KINDS[PERSON:]:
            return [""] * len(photo_ids)
        return self._explanations.of(term.id, KINDS.index(kind), photo_ids)

    def evidence_of_cells(self, photo_ids: Ids, columns: NDArray[np.integer[Any]]) -> list[str]:
        """The same for cells of a `Table`."""
        texts, order = np.empty(len(columns), object), np.argsort(columns, kind="stable")
        distinct, starts = np.unique(columns[order], return_index=True)
        for column, cells in zip(distinct.tolist(), np.split(order, starts)[1:], strict=True):
            texts[cells] = self.evidence(self.terms[column], photo_ids[cells])
        return list(texts)

    def is_private(self, *terms: Term) -> bool:
        """Whether the image-text model takes a name for something else than its owner does."""
        return bool(terms) and all(map(self._is_private, terms))

    def _is_private(self, term: Term) -> bool:
        if not (self.knows(term) and self.is_default):
            return False
        if self.kind(term) == "person":
            return True
        column = self.learned.columns[term.id]
        agreement, count = self.traits.text_agreement[column], self.traits.photos[column]
        return bool(agreement < _KNOWN_WORD and count >= _EXAMPLES_TO_TELL)

    @cached_property
    def related(self) -> RelatedKeywords | None:
        return self.learned.part(RelatedKeywords).widened() if self.is_default else None

    def familiarity(self, term: Term) -> float:
        """From 0 to 1: how far the image-text model takes the word for what its photos show."""
        if not self.knows(term):
            return 1
        return float(self.related.familiarity[self.learned.columns[term.id]]) if self.related else 0

    def belief_weight(self, term: Term) -> float:
        """The points that a unit of its log-odds earns. A private word has little else to go by."""
        usual = self.related.belief_weight[0] if self.related else FULL_BELIEF
        return float(np.interp(self.familiarity(term), [_KNOWN_WORD, 1], [FULL_BELIEF, usual]))

    def log_odds(self, term: Term, carriers: Ids) -> Floats:
        """For every photo id. `carriers` have the keyword now, some perhaps since the learning."""
        size = self._snapshot.size
        result = np.full(size, UNLIKELY, np.float32)
        result[carriers[carriers < size]] = _TYPED_UNSEEN
        inferred = self.knows(term) and not self._is_only_where_typed(term)
        cells = self.learned.cells(self.learned.columns[term.id]) if inferred else ()
        for _, photos, learned, _ in cells:
            result[photos[photos < size]] = learned[photos < size]
        for photo, applies in self._snapshot.verdicts(term.id).items():
            result[photo] = _CERTAIN if applies else UNLIKELY
        return result

    def nearest_keyword(self, meaning: Floats) -> Relative | None:
        """The owner's word for a subject: "car" for "automobile" or "voiture".

        `meaning` is the subject's vector less the neutral word.
        """
        if not self.is_default:
            return None
        # Not a BLAS product, whose threads would go on spinning beside the scan that follows.
        similarity = np.vecdot(self._meanings, meaning) / np.linalg.norm(meaning)
        similarity *= (self.traits.text_agreement > 2 * _KNOWN_WORD) & (self.traits.kinds != PERSON)
        column = int(np.argmax(similarity))
        related, same = self._snapshot.model.scales.related_words
        if similarity[column] < related:
            return None
        closeness = float(np.interp(similarity[column], [related, same], [0, 1]))
        terms = self._store.keywords.terms([int(self.learned.term_ids[column])])
        return next((Relative(term, closeness) for term in terms.values()), None)

    def table(
        self, photo_ids: Ids | None = None, keyword: str | None = None, least: float = 0
    ) -> Table:
        """Without what was decided already, and without mere headings of a hierarchy.

        Only cells that are wrong or missing with the probability `least`, or more. A `keyword`
        that is a bare name stands for every term of that name.
        """
        snapshot, keywords = self._snapshot, self._store.keywords
        named = [term.id for term in keywords.terms_named(keyword or "")]
        wanted = np.isin(
            self.learned.term_ids, keywords.assigned_terms() if keyword is None else named
        )
        if self.is_default:
            wanted &= self.traits.kinds != PERSON
        if snapshot.declared_kinds:
            wanted &= [not self._is_only_where_typed(term) for term in self.terms]
        chosen = np.flatnonzero(wanted).tolist()
        open_photos = snapshot.embedded if photo_ids is None else snapshot.mask(photo_ids)
        open_photos = np.append(open_photos, False)  # for those forgotten since the learning
        ruled_photos, ruled_terms = self._store.decisions.verdict_pairs(photo_ids)
        decided, has_ruling = ruled_photos << 32 | ruled_terms, snapshot.mask(ruled_photos)
        if len(chosen) != 1 and least >= DOUBT:
            candidates = self.learned.doubtful()
        else:
            candidates = self.learned.cells(chosen[0] if len(chosen) == 1 else None, open_photos)
        parts: list[list[Any]] = [[np.zeros(0, kind) for kind in ("i8", "i4", "f4", "?")]]
        for cells in candidates if chosen else ():
            chances = probability(cells.log_odds)
            kept = open_photos.take(cells.photos, mode="clip") & wanted[cells.columns]
            at = np.flatnonzero(kept & (np.abs(cells.typed - chances) >= least))
            ruled = at[has_ruling[cells.photos[at]]]
            terms = self.learned.term_ids[cells.columns[ruled]]
            settled = ruled[np.isin(cells.photos[ruled].astype(np.int64) << 32 | terms, decided)]
            at = np.delete(at, at.searchsorted(settled))
            photos = cells.photos[at].astype(np.int64)
            parts.append([photos, cells.columns[at], chances[at], cells.typed[at]])
        return Table(*map(np.concatenate, zip(*parts, strict=True)))


def kind_of(term: Term, snapshot: Snapshot, beliefs: Beliefs | None) -> Kind:
    """As the owner set it, or as learning told it; without either, by its heading."""
    return (
        declared_kind(term.path, snapshot.declared_kinds)
        or (beliefs and beliefs.learned_kind(term))
        or kind_by_name(term.path)
        or "subject"
    )
