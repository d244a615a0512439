"""What a collection's owner has typed: its keywords and names, and the photos that have them."""

from functools import cache

from pictopic.arrays import Mask
from pictopic.collection.search.likeness import Pixels
from pictopic.collection.search.typed_words import terms_called
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.store.terms import Term

_MEANINGLESS_POINTS = 0.2


class Lexicon:
    """For one request."""

    def __init__(
        self, snapshot: Snapshot, beliefs: Beliefs | None, words: WordVectors | None = None
    ) -> None:
        self._words = words
        self.snapshot, self.store, self._beliefs = snapshot, snapshot.store, beliefs
        self.terms = cache(lambda text: terms_called(snapshot.store, text))

    def kind(self, term: Term) -> str:
        return kind_of(term, self.snapshot, self._beliefs)

    def kinds(self, text: str) -> set[str]:
        """Of the keywords with this name."""
        return set(map(self.kind, self.terms(text)))

    def carrying(self, terms: list[Term]) -> Mask:
        return self.snapshot.mask(self.store.keywords.photos_with(*(term.id for term in terms)))

    def of_kind(self, kind: str) -> list[Term]:
        columns = self.snapshot.columns
        known = columns.terms_by_kind.setdefault(self._beliefs or self.snapshot, {})
        if kind not in known:
            known[kind] = [term for term in columns.terms if self.kind(term) == kind]
        return known[kind]

    def people_with(self, words: str) -> list[Term]:
        """The keywords of persons whose names hold these words."""
        terms = self.store.keywords.terms_containing(words)
        return [term for term in terms if self.kind(term) == "person"]

    def is_unknown_to_model(self, word: str) -> bool:
        """It takes the word for a random string, so that a search for it would find nothing."""
        if not (self._words and self.snapshot.embedded.any()):
            return False
        pixels = Pixels(self.snapshot, self._words, None, self.snapshot.listed)
        return pixels.nonsense(pixels.meaning(word)) > _MEANINGLESS_POINTS

    def typed_on(self, text: str) -> Mask:
        """The photos with these words in a keyword, a title, a caption or a path."""
        store, mask = self.store, self.snapshot.mask
        in_path = mask(store.words.find("path", text))
        if text.isascii() and text.isdigit() and len(text) < 8:  # IMG_2019 is not from 2019
            in_path &= ~mask(store.names.files.with_frame(int(text)))
        in_keyword = self.carrying(store.keywords.terms_containing(text))
        return in_keyword | in_path | mask(store.words.find("caption", text))
