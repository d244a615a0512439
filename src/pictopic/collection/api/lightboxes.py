"""The part of `Collection` that keeps named lists of photos, and hands photos on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pictopic.collection.api.base import CollectionBase
from pictopic.collection.lightboxes import lists
from pictopic.collection.lightboxes.lists import Lightbox
from pictopic.collection.lightboxes.selection import Chosen, Unavailable, chosen_ids, gone

if TYPE_CHECKING:
    from pictopic.collection.lightboxes.export import Export


class Lightboxes(CollectionBase):
    def lightboxes(self) -> list[Lightbox]:
        """All of them, by name."""
        return [self.lightbox(name) for name in self._store.lightboxes.names()]

    def lightbox(self, name: str) -> Lightbox:
        return lists.read(self._store, name)

    def add_to_lightbox(self, name: str, photos: Chosen) -> Lightbox:
        """Put photos, by path or id, at the end of a lightbox, which is made if it is new."""
        added = chosen_ids(self._store, photos)
        return lists.change(self._store, name, lambda ids: ids + added, create=True)

    def remove_from_lightbox(self, name: str, photos: Chosen) -> Lightbox:
        removed = set(chosen_ids(self._store, photos))
        return lists.change(self._store, name, lambda ids: [i for i in ids if i not in removed])

    def order_lightbox(self, name: str, photos: Chosen) -> Lightbox:
        """These of its photos come first, in this order. The others follow as they were."""
        places = {photo: place for place, photo in enumerate(chosen_ids(self._store, photos))}
        return lists.change(
            self._store, name, lambda ids: sorted(ids, key=lambda i: places.get(i, len(places)))
        )

    def rename_lightbox(self, name: str, new_name: str) -> Lightbox:
        return lists.rename(self._store, name, new_name)

    def delete_lightbox(self, name: str) -> None:
        """Its photos stay as they are."""
        self._store.lightboxes.delete(self.lightbox(name).name)

    def gone(self, ids: Sequence[int]) -> list[Unavailable]:
        """Those of the photos that have been deleted or forgotten, with their last paths."""
        return gone(self._store, chosen_ids(self._store, ids))

    def export(self, photos: Chosen, format: str, title: str = "Selection") -> "Export":
        """A table ("csv"), a contact sheet ("html"), or originals with sidecars ("zip")."""
        from pictopic.collection.lightboxes.export import Export

        ids = chosen_ids(self._store, photos)
        return Export(self._store, ids, format, title)

    def export_lightbox(self, name: str, format: str) -> "Export":
        name = self.lightbox(name).name
        return self.export(self._store.lightboxes.photo_ids(name), format, name)
