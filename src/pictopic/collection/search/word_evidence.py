"""What typed words and learning say of each concept of a query, for every photo."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import and_, iadd, or_
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, Mask
from pictopic.collection.search.typed_words import Concept, weight
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance import ranking
from pictopic.store.terms import Term

WORTH_SHOWING = 0.15  # the probability of a keyword that nobody typed
_LIKELY_OCCASION = 0.5  # a picture cannot tell its viewer that it was another client's


class Reason(NamedTuple):
    photos: Mask
    text: str
    probabilities: Floats | None = None
    evidence: Callable[[Ids], list[str]] | None = None
    """What more there is to say of some of those photos."""


class ConceptMatch(NamedTuple):
    support: Floats
    """From 0 to 1."""
    stated: Mask
    """Where it was typed: as a keyword, or in a longer one, a caption or a place."""
    settled: Mask
    """Where it was typed, or is likely enough to show."""
    reasons: list[Reason]
    log_odds: Floats | None


_NOWHERE = np.zeros(1, np.bool_)
_NO_MATCH = ConceptMatch(np.zeros(1, np.float32), _NOWHERE, _NOWHERE, [], None)


def evidence_for(concept: Concept, snapshot: Snapshot, beliefs: Beliefs | None) -> ConceptMatch:
    if not (concept.terms or concept.mentions):
        return _NO_MATCH
    support = concept.support(snapshot.size)
    reasons = [Reason(snapshot.mask(each.photos), each.reason) for each in concept.mentions]
    typed = snapshot.mask(concept.carriers)
    elsewhere = support > 0
    stated, settled, log_odds = typed | (support > 0.5), typed | elsewhere, None
    carrying = {
        term: concept.carriers
        if len(concept.terms) == 1
        else snapshot.store.keywords.photos_with(term.id)
        for term in concept.terms
    }
    reasons[:0] = [
        Reason(snapshot.mask(ids), f'keyword "{t.label}"') for t, ids in carrying.items()
    ]
    if beliefs and (known := list(filter(beliefs.knows, concept.terms))):
        odds = {term: beliefs.log_odds(term, photos) for term, photos in carrying.items()}
        chances = {term: ranking.probability(each) for term, each in odds.items()}
        reasons += [inferred(term, chances[term], typed, beliefs) for term in known]
        log_odds, chance = reduce(np.maximum, odds.values()), reduce(np.maximum, chances.values())
        # A caption adds to the odds, also for a photo that learning did not shortlist.
        mentioned = np.flatnonzero(elsewhere & beliefs.is_default)
        log_odds[mentioned] = (
            log_odds[mentioned].clip(-4) + ranking.TYPED_POINTS * support[mentioned]
        )
        np.maximum(support, np.sqrt(chance), out=support)
        carriers = concept.carriers[concept.carriers < snapshot.size]
        support[carriers] = support[carriers].clip(0.5)
        for term in known:
            is_occasion = beliefs.kind(term) == "occasion"
            settled |= chances[term] >= (_LIKELY_OCCASION if is_occasion else WORTH_SHOWING)
    elif concept.terms:
        support[typed] = 1
    return ConceptMatch(support, stated, settled, reasons, log_odds)


def rejected(concept: Concept, snapshot: Snapshot) -> list[int]:
    """The photos for which every keyword of that name was ruled out."""
    terms = concept.terms or snapshot.store.keywords.terms_named(concept.text, unused=True)
    photos = [
        {photo for photo, applies in snapshot.verdicts(term.id).items() if not applies}
        for term in terms
    ]
    return list(reduce(and_ if concept.terms else or_, photos)) if photos else []


def inferred(term: Term, chance: Floats, typed: Mask, beliefs: Beliefs | None = None) -> Reason:
    evidence = partial(beliefs.evidence, term) if beliefs else None
    return Reason(~typed & (chance >= WORTH_SHOWING), f'inferred "{term.label}"', chance, evidence)


def combined(evidence: Sequence[ConceptMatch], size: int) -> tuple[Floats, Mask]:
    """How much of the query each photo has support for, and whether it has it for all."""
    known = [each for each in evidence if each.reasons]
    complete = np.full(size, len(known) == len(evidence) > 0)
    for each in known:
        complete &= each.settled
    if not known:
        return _NO_MATCH.support, complete
    weights = np.array([weight(each.support) for each in evidence], np.float32)
    parts = zip(evidence, weights / weights.sum(), strict=True)
    shares = (share * each.support for each, share in parts if each.reasons)
    return reduce(iadd, shares), complete
