from dataclasses import dataclass

from fastapi import Request

from pictopic.collection import Vocabulary
from pictopic.web.api.common import FileProblem, Json, Limit, file_problems, router, service
from pictopic.web.upkeep import Activity

routes = router("Status")


@dataclass(frozen=True)
class Status:
    photos: int
    offline: int
    awaiting_embedding: int
    failed_count: int
    failed: list[FileProblem]
    unreachable: list[FileProblem]
    folders: list[str]
    vocabulary: Vocabulary
    activity: Activity | None
    error: str | None
    changes: int
    read_only: bool


@routes.get("/status", response_model=Status)
def status(request: Request, limit: Limit = 100) -> Json:
    """What the index holds and what is under way. `changes` rises when results may differ."""
    shared = service(request)
    upkeep = shared.upkeep
    # In this order, "nothing under way" never comes with the counts from before the work.
    activity, changes, report = upkeep.activity, upkeep.changes, upkeep.report
    index = shared.photos.status()
    return Json(
        Status(
            photos=index.photos,
            offline=index.offline,
            awaiting_embedding=index.awaiting_embedding,
            failed_count=len(index.failed),
            failed=file_problems(index.failed[:limit]),
            unreachable=file_problems(report.unreadable[:limit] if report else []),
            folders=index.folders,
            vocabulary=index.vocabulary,
            activity=activity,
            error=upkeep.error,
            changes=changes,
            read_only=shared.access.read_only,
        )
    )
