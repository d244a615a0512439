"""Find the files that show one picture. Only photos that are new or changed cost anything."""

from pictopic.collection.ingest.pictures.grouping import settle
from pictopic.collection.ingest.pictures.matching import find_matches
from pictopic.collection.ingest.pictures.miniatures import make_miniatures
from pictopic.collection.progress import Progress
from pictopic.store import Store
from pictopic.store.derivations import Name

# Raise one when its step would give another result: the next `index` starts again from there.
RECIPES: dict[Name, str] = {"miniatures": "3", "matches": "1", "pictures": "2"}


def update_pictures(store: Store, progress: Progress) -> None:
    _drop_outdated(store)
    if store.pictures.unsettled(1):
        make_miniatures(store, progress)
        find_matches(store, progress)
        settle(store)


def _drop_outdated(store: Store) -> None:
    outdated = {name for name in RECIPES if store.derivations.is_outdated(name, RECIPES[name])}
    if not (outdated or store.pictures.unsettled(1)):
        return
    with store.transaction():
        if "miniatures" in outdated:
            store.pictures.delete_miniatures()
        if to_compare := bool(outdated - {"pictures"}):
            store.pictures.delete_matches()
        if outdated:
            store.pictures.unsettle_all(to_compare=to_compare)
        for name, recipe in RECIPES.items():
            store.derivations.note_renewed(name, recipe)
