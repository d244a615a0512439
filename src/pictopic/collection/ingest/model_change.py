"""Move an index to another model. Keywords and decisions belong to photos, and stay as they are."""

from pictopic.collection.ingest.checking import drop_damaged_vectors
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import general_digest, general_vectors
from pictopic.encoders import Encoder
from pictopic.files import PathLike
from pictopic.store import ModelRecord, Store


def change_model(
    store: Store, model: IndexModel, wanted: PathLike | Encoder, progress: Progress
) -> str | None:
    """In one step, after which its photos wait for vectors as new ones do.

    Returns the name of the model before, if that was another.
    """
    encoder, before = model.load(wanted), store.model
    if before is None or before.identity == encoder.identity:
        model.choose(encoder)
        return None
    general_vectors(encoder, progress)  # one that cannot run fails before anything changes
    with store.transaction():
        is_return = any(each.identity == encoder.identity for each in store.former_models.all())
        file = store.former_models.exchange(before, encoder.identity)
        store.model = ModelRecord(encoder.name, encoder.identity, encoder.dimension, file)
        drop_damaged_vectors(store)  # its file may have been deleted
        # Vectors that come back may be from another release.
        store.derivations.note_renewed("baselines", "" if is_return else general_digest())
        store.keywords.delete_vectors()
        store.learned.delete_all()
        store.raise_revision()
    model.choose(encoder)
    return before.name
