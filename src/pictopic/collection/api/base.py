"""What the parts of `Collection` share."""

from pictopic.collection.progress import Progress
from pictopic.collection.state.learner import Learner
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.snapshot import Snapshots
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.collection.vocabulary.terms import Terms
from pictopic.encoders import Encoder
from pictopic.files import PathLike
from pictopic.store import Store


class CollectionBase:
    def __init__(
        self, store: Store, model: PathLike | Encoder | None, device: str, progress: Progress
    ) -> None:
        self._store, self._progress = store, progress
        self._model = IndexModel(store, model, device)
        self._words = WordVectors(store, self._model, progress)
        self._terms = Terms(store, self._model, progress)
        self._snapshots = Snapshots(store, self._words)
        self._learner = Learner(store, self._snapshots, self._words, progress)

    def close(self) -> None:
        self._learner.close()
        self._snapshots.close()
        self._model.close()
        self._store.close()
