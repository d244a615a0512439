"""The index on disk: a SQLite catalogue and a vector file, in one relocatable folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pictopic.errors import StoreError
from pictopic.files import as_file_error
from pictopic.keywords import fold
from pictopic.store.changes import Changes
from pictopic.store.circumstances import StoredCircumstances
from pictopic.store.database import Database
from pictopic.store.decisions import Decisions
from pictopic.store.derivations import Derivations
from pictopic.store.dismissed_merges import DismissedMerges
from pictopic.store.identities import Identities
from pictopic.store.keywords import Keywords
from pictopic.store.learned_files import LearnedFiles
from pictopic.store.lightboxes import Lightboxes
from pictopic.store.models import FIRST_VECTOR_FILE, FormerModels
from pictopic.store.models import ModelRecord as ModelRecord
from pictopic.store.names import Names
from pictopic.store.permissions import restrict_to_owner
from pictopic.store.photos import Photo, Photos
from pictopic.store.pictures import Pictures
from pictopic.store.settings import Settings
from pictopic.store.source_details import SourceDetails
from pictopic.store.tag_tables import TagTables
from pictopic.store.unread_formats import UnreadFormats
from pictopic.store.vectors import VectorFile
from pictopic.store.vocabularies import Vocabularies
from pictopic.store.words import Words

CATALOGUE = "catalogue.sqlite"
_REPLAY = "by path"  # a migration that changes how decisions apply blanks it in the catalogue


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with as_file_error(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            restrict_to_owner(folder / CATALOGUE)
        has_vectors = (folder / FIRST_VECTOR_FILE).exists() or any(folder.glob("vectors-[0-9].bin"))
        self.database = Database(folder / CATALOGUE, expected=has_vectors)
        self.settings = Settings(self.database)
        self.former_models = FormerModels(self.database)
        self.derivations = Derivations(self.database)
        self.changes = Changes(self.database)
        self.photos = Photos(self.database, self.changes)
        self.identities = Identities(self.database)
        self.circumstances = StoredCircumstances(self.database, self.changes)
        self.pictures = Pictures(self.database, self.changes)
        self.words = Words(self.database)
        self.names = Names(self.database, self.changes)
        self.decisions = Decisions(self.database)
        self.keywords = Keywords(self.database, self.decisions, self.changes)
        self.dismissed_merges = DismissedMerges(self.database)
        self.lightboxes = Lightboxes(self.database)
        self.learned = LearnedFiles(self.database, folder / "learned")
        self.source_details = SourceDetails(self.database, self.words)
        self.tag_tables = TagTables(self.database, self.keywords, self.source_details)
        self.vocabularies = Vocabularies(self.database)
        self.unread_formats = UnreadFormats(self.database)
        if self.derivations.is_outdated("verdicts", _REPLAY):
            with self.transaction():
                self.keywords.apply_all_decisions()
                self.derivations.note_renewed("verdicts", _REPLAY)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside is stored, with the names that follow from it, or none of it."""
        with self.database.transaction():
            yield
            self.names.catch_up()

    def close(self) -> None:
        self.database.close()

    @property
    def revision(self) -> int:
        """Rises whenever photos or their keywords change."""
        return self.database.revision

    def raise_revision(self) -> None:
        self.database.raise_revision()

    @property
    def model(self) -> ModelRecord | None:
        record = self.settings.get("model")
        return ModelRecord.from_json(record) if record else None

    @model.setter
    def model(self, record: ModelRecord) -> None:
        self.settings.set("model", record.as_json())

    @property
    def vectors(self) -> VectorFile:
        return self.vectors_of(self.model or ModelRecord("", "", 0))

    def vectors_of(self, model: ModelRecord) -> VectorFile:
        return VectorFile(self.folder / model.file, model.dimension)

    def describe(self, ids: Sequence[int]) -> list[Photo]:
        details, keywords = self.photos.details(ids), self.keywords.of(ids)
        for photo_id, areas in self.names.areas(details).items():
            details[photo_id].update(areas)
        return [
            Photo(
                id=photo_id,
                keywords=list({fold(k[-1]): k[-1] for k in keywords.get(photo_id, ())}.values()),
                hierarchy=[keyword for keyword in keywords.get(photo_id, ()) if len(keyword) > 1],
                **details[photo_id],
            )
            for photo_id in ids
            if photo_id in details
        ]

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Keep a second long-running writer out. Readers are never held up."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / "writer.lock", blocking=False)
        with as_file_error(self.folder):
            try:
                lock.acquire()
            except Timeout:
                raise StoreError(
                    f"another pictopic is updating {self.folder}; try again when it has finished"
                ) from None
        try:
            yield
        finally:
            lock.release()
