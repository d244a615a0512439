"""The one way in which an index drops what it knows: on request."""

from pictopic.collection.state.thumbnails import drop_thumbnails
from pictopic.errors import FileError
from pictopic.store import Store
from pictopic.store.photos import is_under


def forget(store: Store, path: str) -> int:
    """Drop a keyword table, or a folder's photos. Returns the number of photos dropped."""
    ids = store.photos.ids_under(path)
    volumes = [volume for volume in store.photos.volumes() if is_under(volume, path)]
    tables = [
        table
        for table in store.tag_tables.all()
        if table.path == path or all(is_under(folder, path) for folder in table.folders)
    ]
    if not (len(ids) or volumes or tables):
        raise FileError(path, "not a folder or keyword table of this index")
    listed = store.photos.count()
    # In this order, an interruption leaves photos to embed again, never a vector with no photo.
    store.photos.update(ids.tolist(), embedded=False)
    store.vectors.erase(ids)
    if len(ids):
        drop_thumbnails(store)
    store.learned.delete_all()  # it names photos and terms by ids that may now be used again
    with store.transaction():
        store.words.delete(ids.tolist())
        store.photos.delete(ids.tolist())
        for volume in volumes:
            store.photos.delete_volume(volume)
        for table in tables:
            store.tag_tables.delete(table.id)
        store.keywords.drop_unused()
    return listed - store.photos.count()
