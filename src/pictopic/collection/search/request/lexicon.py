"""What a collection's owner has typed: its keywords and names, and the photos that have them."""

from functools import cache

from pictopic.arrays import Mask
from pictopic.collection.search.likeness import Pixels
from pictopic.collection.search.typed_words import terms_called
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance.ranking import PLAIN_POINTS
from pictopic.store.terms import Term

_MEANINGLESS_POINTS = 0.2
# Examples that show the model two kinds of text. They are not looked for.
_JOB = (
    "urgent", "deadline", "shortlist", "favourites", "final version", "for the client",
    "if possible", "top quality", "high resolution", "editorial use", "approved", "overview",
    "a variety", "whatever works", "thanks", "sorry", "by Friday", "category", "sample",
    "preferred", "roughly", "originals", "assets", "best ones",
)  # fmt: skip
_THEMES = (
    "happiness", "old age", "history", "work", "detail", "close-up", "success", "money", "night",
    "red", "animals", "people", "city", "food", "sport", "nature", "tradition", "science", "danger",
    "John Miller", "Susan", "London", "Siemens", "storm",
)  # fmt: skip
_LEAST_FOR_JOB, _LEAD_OVER_THEMES = 0.27, 0.07


class Lexicon:
    """For one request."""

    def __init__(
        self, snapshot: Snapshot, beliefs: Beliefs | None, words: WordVectors | None = None
    ) -> None:
        self._pixels: Pixels | None = None
        if words and snapshot.embedded.any():
            self._pixels = Pixels(snapshot, words, None, snapshot.listed)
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
        pixels = self._pixels
        return pixels is not None and pixels.nonsense(pixels.meaning(word)) > _MEANINGLESS_POINTS

    def is_about_the_job(self, text: str) -> bool:
        """The model takes it for that, and no photo plainly shows it."""
        if (pixels := self._pixels) is None:
            return False
        job, theme = (float(pixels.meaning(text) @ pixels.centre(each)) for each in (_JOB, _THEMES))
        return (
            job > max(_LEAST_FOR_JOB, theme + _LEAD_OVER_THEMES)
            and pixels.likeness(text).points[self.snapshot.listed].max(initial=0) < PLAIN_POINTS
        )

    def typed_on(self, text: str) -> Mask:
        """The photos with these words in a keyword, a title, a caption or a path."""
        store, mask = self.store, self.snapshot.mask
        in_path = mask(store.words.find("path", text))
        if text.isascii() and text.isdigit() and len(text) < 8:  # IMG_2019 is not from 2019
            in_path &= ~mask(store.names.files.with_frame(int(text)))
        in_keyword = self.carrying(store.keywords.terms_containing(text))
        return in_keyword | in_path | mask(store.words.find("caption", text))
