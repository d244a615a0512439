"""Remarks on the job, such as "low-res is fine". As subjects, they would empty the results."""

import re
from itertools import groupby

from pictopic.collection.search.request.dictionary import is_english
from pictopic.collection.search.request.sentence import Part, Sentence, joined
from pictopic.collection.search.typed_words import FUNCTION_WORDS

_MAX_RUNS = 8


def read_remarks(sentence: Sentence) -> None:
    """They become wishes, if something else is asked for."""
    parts = sentence.parts
    by_role = groupby(range(len(parts)), lambda at: parts[at].role == "word")
    runs = [list(run) for is_word, run in by_role if is_word]
    has_filter = any(part.role == "filter" and part.guessed for part in parts)
    if sentence.is_description or not (2 - has_filter <= len(runs) <= _MAX_RUNS):
        return
    remarks = [run for run in runs if _is_remark(sentence, [parts[at] for at in run])]
    if has_filter or len(remarks) < len(runs):
        for run in reversed(remarks):
            sentence.replace(run[0], run[-1] + 1, Part("wish", joined([parts[at] for at in run])))


def _is_remark(sentence: Sentence, words: list[Part]) -> bool:
    """The owner's words are none, and neither are codes or random strings."""
    lexicon, text = sentence.lexicon, joined(words)
    own = (lexicon.typed_on(word.bare).any() for word in words if word.sign not in FUNCTION_WORDS)
    if any(own) or not any(map(is_english, re.findall("[A-Za-z]{3,}", text))):
        return False
    return lexicon.is_about_the_job(text)
