from dataclasses import dataclass
from typing import Literal

from fastapi import Request

from pictopic import collection
from pictopic.collection.reports import Problem
from pictopic.records import FileProblem, IndexStatus, file_problems, index_status
from pictopic.web.api.common import Json, Limit, Offset, Page, router, service
from pictopic.web.upkeep import Activity, Upkeep

ProblemKind = Literal["unreachable", "failed", "warnings", "unmatched_rows"]

routes = router("Status")


@dataclass(frozen=True)
class Status(IndexStatus):
    tables: list[str]
    catalogues: list[str]
    failed_count: int
    unreachable: list[FileProblem]
    problem_counts: dict[ProblemKind, int]
    activity: Activity | None
    error: str | None
    changes: int
    last_learning: str | None
    read_only: bool


def _problems(index: collection.Status, upkeep: Upkeep) -> dict[ProblemKind, list[Problem]]:
    scan = upkeep.report
    rows = scan.unmatched_rows if scan else []
    return {
        "unreachable": scan.unreadable if scan else [],
        "failed": index.failed,
        "warnings": index.warnings + upkeep.remarks,
        "unmatched_rows": [Problem(row.name, f"{row.reason} ({row.table})") for row in rows],
    }


@routes.get("/status", response_model=Status)
def status(request: Request, limit: Limit = 100) -> Json:
    """What the index holds and what is under way. `changes` rises when results may differ."""
    shared = service(request)
    upkeep = shared.upkeep
    # In this order, "nothing under way" never comes with the counts from before the work.
    activity, changes = upkeep.activity, upkeep.changes
    index = shared.photos.status()
    found = _problems(index, upkeep)
    return Json(
        Status(
            **vars(index_status(index, limit)),
            tables=index.tables,
            catalogues=index.catalogues,
            failed_count=len(index.failed),
            unreachable=file_problems(found["unreachable"][:limit]),
            problem_counts={kind: len(some) for kind, some in found.items()},
            activity=activity,
            error=upkeep.error,
            changes=changes,
            last_learning=shared.photos.last_learning,
            read_only=shared.access.read_only,
        )
    )


@routes.get("/status/problems", response_model=Page[FileProblem])
def problems(request: Request, kind: ProblemKind, offset: Offset = 0, limit: Limit = 100) -> Json:
    """What is out of reach, unreadable or read in part, or the rows that found no photo."""
    shared = service(request)
    found = _problems(shared.photos.status(), shared.upkeep)[kind]
    return Json(Page(file_problems(found[offset : offset + limit]), len(found)))
