"""The image-text model of an index, loaded when it is first needed."""

import os
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from pictopic.encoders import DEFAULT_MODEL, Encoder, load_encoder
from pictopic.encoders.cache import is_converted, model_name
from pictopic.encoders.scales import Scales, scales_of
from pictopic.errors import ModelError
from pictopic.files import PathLike
from pictopic.store import ModelRecord, Store

Derived = TypeVar("Derived")


class IndexModel:
    def __init__(self, store: Store, chosen: PathLike | Encoder | None, device: str) -> None:
        """With none `chosen`, it is the one that the index has recorded, also after a change."""
        self._store, self.chosen, self.device = store, chosen, device
        self._encoder: Encoder | None = None
        self._loaded_for: str | None = None
        self._derived: dict[tuple[str, Hashable], Any] = {}
        self._loading = threading.Lock()

    def close(self) -> None:
        self._encoder = None

    def load(self, model: PathLike | Encoder) -> Encoder:
        if isinstance(model, str | os.PathLike):
            return load_encoder(os.fspath(model), self.device)
        return model

    def choose(self, encoder: Encoder) -> None:
        with self._loading:
            self.chosen = self._encoder = encoder

    @property
    def encoder(self) -> Encoder:
        with self._loading:
            record, encoder = self._store.model, self._encoder
            if encoder is None or (
                record
                and not self.chosen
                and record.identity not in (encoder.identity, self._loaded_for)
            ):
                if record and isinstance(self.chosen, str):
                    _refuse_other_hub_model(record, model_name(self.chosen))
                encoder = self.load(self.chosen or (record.name if record else DEFAULT_MODEL))
                self._encoder, self._loaded_for = encoder, record.identity if record else None
        if record and record.identity != encoder.identity:
            raise _mixing(record, encoder.name, "has other weights")
        return encoder

    @property
    def is_quick_to_load(self) -> bool:
        if self._encoder:
            return True
        record = self._store.model
        return is_converted(record.name if record else DEFAULT_MODEL)

    @property
    def identity(self) -> str:
        """Once the index has a model, this does not load it."""
        return (self._store.model or self.encoder).identity

    @property
    def scales(self) -> Scales:
        return scales_of(self.encoder)

    def derived(self, name: Hashable, compute: Callable[[], Derived]) -> Derived:
        """Computed once for each model, as another process may change it at any time."""
        if (key := (self.identity, name)) not in self._derived:
            self._derived[key] = compute()
        value: Derived = self._derived[key]
        return value

    def check_still(self, identity: str) -> None:
        """Before storing what a model has given."""
        if self.identity != identity:
            raise ModelError("the index has just moved to another model; try again")

    def adopt(self) -> Encoder:
        """Record the encoder as the index's own."""
        encoder = self.encoder
        record = self._store.model or ModelRecord("", encoder.identity, encoder.dimension)
        self._store.model = record._replace(name=encoder.name)
        return encoder


def _refuse_other_hub_model(record: ModelRecord, name: str) -> None:
    """This spares a download. Only its weights tell whether a folder holds the same model."""
    if name.lower() != record.name.lower() and not any(map(os.path.isabs, (name, record.name))):
        raise _mixing(record, name, "is another model")


def _mixing(record: ModelRecord, name: str, difference: str) -> ModelError:
    return ModelError(
        f"this index holds vectors of {record.name}, and {name} {difference}; two models cannot be"
        f" mixed. Use another index, or move this one with: pictopic index --model {name}"
    )
