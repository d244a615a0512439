"""Find the files that show one picture. Only photos that are new or changed cost anything."""

from pictopic.collection.ingest.pictures.miniatures import make_miniatures
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.store import Store

# Raise one when its step would give another result; the next `index` then does that step again.
_MINIATURES = "1"


def update_pictures(store: Store, model: IndexModel, progress: Progress) -> None:
    _renew_outdated(store)
    if len(store.pictures.unsettled()):
        make_miniatures(store, progress)


def _renew_outdated(store: Store) -> None:
    with store.transaction():
        if store.derivations.is_outdated("miniatures", _MINIATURES):
            store.pictures.delete_miniatures()
            store.pictures.unsettle_all(to_compare=True)
        store.derivations.note_renewed("miniatures", _MINIATURES)
