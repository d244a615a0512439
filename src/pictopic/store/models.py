"""The model of an index, and those that it had before, whose vectors are kept."""

import json
from typing import NamedTuple

from pictopic.store.database import Database

FIRST_VECTOR_FILE = "vectors.bin"


class ModelRecord(NamedTuple):
    """The model that made a file of vectors."""

    name: str
    identity: str
    dimension: int
    file: str = FIRST_VECTOR_FILE
    """Each model has its own, since readers keep theirs mapped."""

    def as_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> "ModelRecord":
        return cls(**json.loads(text))


class FormerModels:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[ModelRecord]:
        rows = self._db.run("SELECT record FROM former_models")
        return [ModelRecord.from_json(record) for (record,) in rows]

    def exchange(self, current: ModelRecord, identity: str) -> str:
        """Set the current model's vectors aside, and bring back those of another that still fit.

        Returns the name of that model's file.
        """
        former = {record.identity: record.file for record in self.all()}
        self._db.run("INSERT INTO former_models VALUES (?, ?)", current.identity, current.as_json())
        self._db.run(
            "INSERT INTO former_vectors SELECT id, ?, fingerprint FROM photos WHERE embedded",
            current.identity,
        )
        self._db.run(
            "UPDATE photos SET embedded = EXISTS (SELECT 1 FROM former_vectors AS former"
            " WHERE photo_id = id AND identity = ? AND former.fingerprint IS photos.fingerprint)",
            identity,
        )
        for table in "former_models", "former_vectors":
            self._db.run(f"DELETE FROM {table} WHERE identity = ?", identity)
        return former.get(identity, f"vectors-{len(former) + 2}.bin")
