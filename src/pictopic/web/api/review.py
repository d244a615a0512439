from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from fastapi import Query, Request
from pydantic import StrictBool

from pictopic.collection import Collection, Finding, Findings, Proposal, Queue, Shoot
from pictopic.collection.review.audit import LIKELY, Kind
from pictopic.collection.review.synonyms import Merge
from pictopic.records import FileProblem, SidecarEdit, file_problems, sidecar_edit
from pictopic.web.api.common import (
    Body,
    Json,
    KeywordName,
    Limit,
    Offset,
    Page,
    page,
    router,
    service,
)

if TYPE_CHECKING:
    from pictopic.collection.decisions.writing_back import SidecarReport
    from pictopic.media.sidecars import SidecarChange

Relearn = Annotated[
    bool, Query(description="False answers at once, from what was last learned in the background.")
]
Plan = Annotated[
    str | None, Query(description="A preview's `plan`: exactly its changes, or else status 409.")
]
AtLeast = Annotated[float, Query(ge=0, le=1, description="The least probability.")]

routes = router("Review", slow=True)


@dataclass(frozen=True)
class Doubt(Finding):
    id: int


@dataclass(frozen=True)
class Proposals:
    results: list[Proposal]


@dataclass(frozen=True)
class PhotoSidecarEdit(SidecarEdit):
    id: int


@dataclass(frozen=True)
class FirstSidecars:
    results: list[PhotoSidecarEdit]


@dataclass(frozen=True)
class Sidecars:
    results: list[PhotoSidecarEdit]
    total: int
    failed: list[FileProblem]
    plan: str
    read_by: list[str]
    """The programs that will read every one of them, on any page."""


class Dismissal(Body):
    keyword: KeywordName
    other: KeywordName
    undo: StrictBool = False
    """Offer the pair again."""


def _doubts(photos: Collection, findings: Findings) -> Json:
    doubts = [Doubt(id=photos.ids(each.path)[0], **vars(each)) for each in findings.results]
    return Json(Page(doubts, findings.total))


@routes.get("/audit", response_model=Page[Doubt])
def audit(
    request: Request,
    keyword: KeywordName | None = None,
    problem: Kind | None = None,
    at_least: AtLeast = LIKELY,
    relearn: Relearn = True,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """Keywords that are probably wrong or missing, the likeliest first."""
    photos = service(request).photos
    findings = photos.audit_page(
        offset, limit, problem=problem, keyword=keyword, at_least=at_least, relearn=relearn
    )
    return _doubts(photos, findings)


@routes.get("/audit/keywords", response_model=Page[Queue])
def audit_by_keyword(
    request: Request,
    problem: Kind | None = None,
    relearn: Relearn = True,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """How many findings each keyword has, the most first."""
    queues = service(request).photos.audit_by_keyword(relearn=relearn)
    return Json(page([each for each in queues if problem in (None, each.problem)], offset, limit))


@routes.get("/audit/shoots", response_model=Page[Shoot])
def audit_shoots(
    request: Request, relearn: Relearn = True, offset: Offset = 0, limit: Limit = 100
) -> Json:
    """The shoots that probably lack an occasion, such as their place or their client."""
    return Json(page(service(request).photos.audit_shoots(relearn=relearn), offset, limit))


@routes.get("/suggestions", response_model=Page[Doubt])
def suggestions(
    request: Request,
    keyword: KeywordName,
    relearn: Relearn = True,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The photos that may lack a keyword, the likeliest first. The keyword can be a new one."""
    photos = service(request).photos
    return _doubts(photos, photos.suggestion_page(keyword, offset, limit, relearn=relearn))


@routes.get("/proposals", response_model=Proposals)
def proposals(
    request: Request, keyword: KeywordName, offset: Offset = 0, limit: Limit = 100
) -> Json:
    """The unjudged photos most like a keyword's examples. It does not wait for a learning."""
    return Json(Proposals(service(request).photos.propose(keyword, offset + limit)[offset:]))


@routes.get("/synonyms", response_model=Page[Merge])
def synonyms(
    request: Request, relearn: Relearn = True, offset: Offset = 0, limit: Limit = 100
) -> Json:
    """Plurals, misspellings and synonyms that may be worth merging."""
    return Json(page(service(request).photos.synonyms(relearn=relearn), offset, limit))


@routes.post("/synonyms/dismiss", response_model=Dismissal)
def dismiss_synonyms(request: Request, body: Dismissal) -> Json:
    """Never offer to merge these two keywords again."""
    shared = service(request)
    shared.require_writable()
    shared.photos.dismiss_synonyms(body.keyword, body.other, undo=body.undo)
    return Json(body.model_dump())


def _edits(photos: Collection, changes: "Sequence[SidecarChange]") -> list[PhotoSidecarEdit]:
    return [
        PhotoSidecarEdit(id=photos.ids(change.photo)[0], **vars(sidecar_edit(change)))
        for change in changes
    ]


def _sidecars(photos: Collection, report: "SidecarReport", offset: int, limit: int) -> Json:
    changes, failed = report.changes, file_problems(report.failed)
    edits = _edits(photos, changes[offset : offset + limit])
    readers = Counter(program for change in changes for program in change.read_by)
    read_by = [program for program, count in readers.items() if count == len(changes)]
    return Json(Sidecars(edits, len(changes), failed, report.plan, read_by))


@routes.get("/sidecars", response_model=Sidecars)
def preview_sidecars(
    request: Request, plan: Plan = None, offset: Offset = 0, limit: Limit = 100
) -> Json:
    """How XMP sidecars must change to hold the index's keywords."""
    photos = service(request).photos
    return _sidecars(photos, photos.write_sidecars(plan=plan), offset, limit)


@routes.get("/sidecars/first", response_model=FirstSidecars)
def first_sidecars(request: Request, limit: Limit = 20) -> Json:
    """How that preview begins. It reads only `limit` photos, where the preview reads them all."""
    photos = service(request).photos
    return Json(FirstSidecars(_edits(photos, photos.first_sidecar_changes(limit))))


@routes.post("/sidecars", response_model=Sidecars)
def write_sidecars(request: Request, plan: Plan = None, limit: Limit = 100) -> Json:
    """Make all those changes, and list the first of them. Photos are never touched."""
    shared = service(request)
    shared.require_writable()
    with shared.upkeep.between_scans():
        report = shared.photos.write_sidecars(apply=True, plan=plan)
        return _sidecars(shared.photos, report, 0, limit)
