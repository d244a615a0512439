"""The one way in which an index drops what it knows: on request."""

from pictopic.collection.ingest.sources import leave_folder
from pictopic.collection.state.thumbnails import drop_thumbnails
from pictopic.collection.state.unlearning import unlearn
from pictopic.errors import FileError
from pictopic.store import Store
from pictopic.store.keywords import FROM_CALLER, FROM_FILE
from pictopic.store.photos import is_under


def forget(store: Store, path: str) -> int:
    """Drop a keyword table, or a folder's photos. Returns the number of photos dropped."""
    photos = store.photos
    ids = photos.ids_under(path)
    volumes = [volume for volume in photos.volumes() if is_under(volume, path)]
    tables = [
        table
        for table in store.tag_tables.all()
        if table.path == path or any(is_under(folder, path) for folder in table.folders)
    ]
    if not (len(ids) or volumes or tables):
        raise FileError(path, "not a folder, keyword table, catalogue or vocabulary of this index")
    listed = photos.count()
    # In this order, an interruption leaves photos to embed again, never a vector with no photo.
    photos.update(ids.tolist(), embedded=False)
    unlearn(store, ids)
    store.vectors.erase(ids)
    for former in map(store.vectors_of, store.former_models.all()):
        if former.path.exists():
            former.erase(ids)
    if len(ids):
        drop_thumbnails(store)
    with store.transaction():
        for volume in volumes:
            photos.delete_volume(volume)
        store.unread_formats.replace(path, {})
        is_inside = any(is_under(path, root) for root in photos.volumes(roots_only=True))
        for folder in photos.excluded_folders():
            photos.set_excluded(folder, excluded=not is_under(folder, path))
        if is_inside and all(table.path != path for table in tables):
            photos.set_excluded(path, excluded=True)
        _drop_photos(store, ids.tolist(), may_return=is_inside)
        for table in tables:
            if table.path == path:
                store.tag_tables.delete(table.id)
            elif not is_inside:
                leave_folder(store, table, path)
        store.keywords.drop_unused()
    return listed - photos.count()


def _drop_photos(store: Store, ids: list[int], *, may_return: bool) -> None:
    """Of photos that may return, what their files cannot give again stays, such as decisions."""
    kept: set[int] = set()
    if may_return:
        with_rows = [store.tag_tables.photo_ids(table.id) for table in store.tag_tables.all()]
        written = set(store.keywords.written.photos())  # undoing needs what their sidecars say
        chosen = store.decisions.decided_photos(), store.lightboxes.all_photo_ids()
        kept = set(ids) & written.union(*chosen, *with_rows)
        for source in FROM_FILE, FROM_CALLER:
            store.keywords.set(source, dict.fromkeys(kept - written, ()))
        store.photos.strip(kept)
    dropped = [photo_id for photo_id in ids if photo_id not in kept]
    store.words.delete(ids)
    store.tag_tables.release(dropped)
    store.photos.delete(dropped)
