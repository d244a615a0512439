from dataclasses import dataclass

from fastapi import Request

from pictopic.records import FileProblem, IndexStatus, file_problems, index_status
from pictopic.web.api.common import Json, Limit, router, service
from pictopic.web.upkeep import Activity

routes = router("Status")


@dataclass(frozen=True)
class Status(IndexStatus):
    failed_count: int
    unreachable: list[FileProblem]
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
            **vars(index_status(index, limit)),
            failed_count=len(index.failed),
            unreachable=file_problems(report.unreadable[:limit] if report else []),
            activity=activity,
            error=upkeep.error,
            changes=changes,
            read_only=shared.access.read_only,
        )
    )
