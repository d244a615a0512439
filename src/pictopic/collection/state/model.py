"""The image-text model of an index, loaded when it is first needed."""

import os
import threading

from pictopic.encoders import DEFAULT_MODEL, Encoder, load_encoder
from pictopic.encoders.scales import Scales, scales_of
from pictopic.errors import ModelError
from pictopic.files import PathLike
from pictopic.store import ModelRecord, Store


class IndexModel:
    def __init__(self, store: Store, chosen: PathLike | Encoder | None, device: str) -> None:
        """With none `chosen`, it is the one that the index has recorded."""
        self._store, self.chosen, self.device = store, chosen, device
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()

    def close(self) -> None:
        self._encoder = None

    @property
    def encoder(self) -> Encoder:
        record = self._store.model
        with self._loading:
            if self._encoder is None:
                model = self.chosen or (record.name if record else DEFAULT_MODEL)
                if isinstance(model, str | os.PathLike):
                    model = load_encoder(os.fspath(model), self.device)
                self._encoder = model
        if record and record.identity != self._encoder.identity:
            raise ModelError(
                f"this index holds vectors of {record.name}, and {self._encoder.name} has other"
                " weights; two models cannot be mixed, so use another index for it"
            )
        return self._encoder

    @property
    def scales(self) -> Scales:
        return scales_of(self.encoder)

    def adopt(self) -> Encoder:
        """Record the encoder as the index's own."""
        encoder = self.encoder
        self._store.model = ModelRecord(encoder.name, encoder.identity, encoder.dimension)
        return encoder
