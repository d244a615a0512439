"""One run of `index`: scan, apply the tables, embed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from pictopic.collection.decisions.importing import finish_restoring
from pictopic.collection.decisions.log import complete_backup_since
from pictopic.collection.ingest.checking import drop_some_damage
from pictopic.collection.ingest.embedding import Embedder, embed_here
from pictopic.collection.ingest.folder_labels import update_folder_labels
from pictopic.collection.ingest.model_change import change_model
from pictopic.collection.ingest.new_vectors import EMBEDDING, NewVectors
from pictopic.collection.ingest.pictures import update_pictures
from pictopic.collection.ingest.scan import Scan
from pictopic.collection.ingest.sources import SourceUpdate
from pictopic.collection.progress import Progress
from pictopic.collection.reports import IndexReport, Problem, status_of
from pictopic.collection.state.learner import Learner
from pictopic.collection.state.model import IndexModel
from pictopic.collection.vocabulary.files import VocabularyUpdate
from pictopic.encoders import Encoder
from pictopic.errors import FileError, PictopicError
from pictopic.files import PathLike
from pictopic.store import Store
from pictopic.store.photos import Subset
from pictopic.store.tag_tables import Source
from pictopic.tables import guessed_code_page

FIRST_LEARNING_PHOTOS = 300


def index_folders(
    store: Store,
    model: IndexModel,
    learner: Learner,
    progress: Progress,
    folders: Sequence[str],
    sources: Sequence[Source],
    terms: VocabularyUpdate,
    scheduler: str | None,
    folder_labels: bool | None,
    new_model: PathLike | Encoder | None,
) -> IndexReport:
    roots = checked_roots(store, folders, needed=not (terms.given or (new_model and store.model)))
    tables = SourceUpdate(store, sources)
    scan = Scan(store, progress, tables)
    with (
        store.sole_writer(),
        _embedder(model.device, scheduler) as embed,
        closing(NewVectors(store, model, progress, embed)) as vectors,
    ):
        former = change_model(store, model, new_model, progress) if new_model else None
        if model.chosen:
            model.adopt()  # the wrong model is refused before anything changes
        for folder in folders:  # named, a forgotten folder comes back
            store.photos.set_excluded(folder, excluded=False)
        terms.run()
        revision = store.revision
        scan.run(roots, vectors)
        stamps = {table.id: table.stamp for table in store.tag_tables.all()}
        tables.run(roots)
        update_folder_labels(store, roots, folder_labels)
        if scan.counts.total():
            finish_restoring(store)
            complete_backup_since(store, revision)
        drop_some_damage(store)
        _embed_and_learn(store, vectors, learner, progress)
        update_pictures(store, progress)
    learner.learn()
    return IndexReport(
        added=scan.counts["added"],
        updated=scan.counts["updated"],
        moved=scan.counts["moved"],
        removed=scan.counts["removed"],
        embedded=vectors.count,
        retagged=len(tables.retagged),
        unreadable=[
            Problem(e.path, e.reason)
            for e in scan.unreadable + tables.unreadable + terms.unreadable
        ],
        unmatched_rows=tables.unmatched,
        unknown_versions=tables.warnings,
        guessed_encodings=list(_guessed_encodings(store, stamps)),
        former_model=former,
        waiting_for_drive=store.photos.count(Subset.AWAITING_DRIVE),
        waiting_for_vectors=store.photos.count(Subset.AWAITING_CALLER),
        status=status_of(store, learner.method),
    )


def _guessed_encodings(store: Store, stamps: Mapping[int, str]) -> Iterator[Problem]:
    """Of the tables that were read since they had these stamps."""
    for table in store.tag_tables.of_kind("table"):
        if table.stamp == stamps.get(table.id) or "encoding" in table.source.options:
            continue
        if os.path.isfile(table.path) and (guess := guessed_code_page(Path(table.path))):
            encoding, words = guess
            yield Problem(table.path, f"read as {encoding}, which gives {', '.join(words[:3])}")


def _embed_and_learn(
    store: Store, vectors: NewVectors, learner: Learner, progress: Progress
) -> None:
    """Learn whenever the embedded photos have doubled, so that review need not wait for the end."""
    before = store.photos.count(Subset.EMBEDDED) - vectors.count
    due = max(2 * before, FIRST_LEARNING_PHOTOS)
    for done, total in vectors.finish():
        progress(EMBEDDING, done, total)
        if before + done >= due and total - done >= done // 2:
            learner.learn()
            due = 2 * (before + done)


def _embedder(device: str, scheduler: str | None) -> AbstractContextManager[Embedder]:
    if scheduler is None:
        return nullcontext(embed_here)
    from pictopic.collection.ingest.cluster import cluster_at

    return cluster_at(scheduler, device)


def checked_roots(store: Store, folders: Sequence[str], *, needed: bool = True) -> list[str]:
    """A missing folder is a typing error, unless the index knows it: then it is offline."""
    known = store.photos.volumes(roots_only=True)
    for folder in folders:
        if os.path.isfile(folder):
            raise FileError(folder, "is a file; give the folder that holds it")
        if not os.path.isdir(folder) and folder not in known:
            raise FileError(folder, "no such folder")
    if needed and not (folders or known):
        raise PictopicError("name a folder to index")
    return list(dict.fromkeys(folders)) or known
