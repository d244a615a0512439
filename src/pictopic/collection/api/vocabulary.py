"""The part of `Collection` that lists, applies and exports a controlled vocabulary."""

from collections.abc import Mapping
from pathlib import Path

from pictopic.collection.api.base import CollectionBase
from pictopic.collection.decisions import naming
from pictopic.collection.decisions.deciding import DecisionMaker
from pictopic.collection.vocabulary.listing import VocabularyTerm, list_terms, whole_tree
from pictopic.collection.vocabulary.naming import vocabulary_path
from pictopic.collection.vocabulary.outside import OutsideKeyword, merges_of, outside_keywords
from pictopic.errors import PictopicError
from pictopic.files import PathLike, write_output
from pictopic.keywords import Keyword
from pictopic.vocabularies.keyword_list import format_keyword_list, lightroom_name


class Vocabularies(CollectionBase):
    def vocabulary(
        self, containing: str = "", *, parent: str | None = None
    ) -> list[VocabularyTerm]:
        """The terms of the controlled vocabulary, each after its parent.

        `containing` is part of a name or synonym. `parent` is a path, or "" for the top level.
        """
        return list_terms(self._store, containing, parent)

    def complete_term(self, text: str, limit: int = 100) -> list[Keyword]:
        """The paths of the terms and keywords with a name or synonym that holds this text."""
        return [entry.path for entry in self._store.vocabularies.containing(text, limit)]

    def outside_vocabulary(self) -> list[OutsideKeyword]:
        """The keywords that the vocabulary lacks, with the term that each should become."""
        return outside_keywords(self._store, self._terms.vectors)

    def merge_into_vocabulary(
        self, merges: Mapping[str, str] | None = None, *, guesses: bool = False
    ) -> int:
        """Turn keywords into terms, as one action. Returns the number of photos that change.

        `merges` gives the term for each keyword. By default they are the sure ones that
        `outside_vocabulary` lists, or with `guesses` all of them.
        """
        store = self._store
        if merges is None:
            outside = outside_keywords(store, self._terms.vectors if guesses else None)
            merges = merges_of(each for each in outside if each.sure or guesses)
        paths = {}
        for keyword, into in merges.items():
            if not (term := vocabulary_path(store, into)):
                raise PictopicError(f'"{into}" is not a term of the vocabulary')
            paths[naming.in_use(store, keyword, term).path] = term
        if not paths:
            return 0
        return DecisionMaker(store).merge_paths(paths, "merge keywords into the vocabulary")

    def keyword_list(self) -> str:
        """The vocabulary and all keywords in use, as the text of a Lightroom keyword list."""
        return format_keyword_list(whole_tree(self._store))

    def export_vocabulary(self, path: PathLike) -> dict[str, str]:
        """Write `keyword_list` to a file. Returns the names that Lightroom needs changed."""
        tree = whole_tree(self._store)
        write_output(Path(path), format_keyword_list(tree).encode(), ".txt")
        names = (name for entry in tree for name in (entry.path[-1], *entry.synonyms))
        return {name: new for name in names if (new := lightroom_name(name)) != name}
