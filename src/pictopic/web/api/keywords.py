from dataclasses import dataclass
from typing import Annotated

from fastapi import HTTPException, Query, Request
from pydantic import Field, StrictBool

from pictopic.collection import Collection, ListedKeyword, Ruling, Unavailable
from pictopic.keywords import Kind, fold_path
from pictopic.records import Action
from pictopic.store.words import plain
from pictopic.web.api.common import (
    MAX_PAGE,
    Body,
    Json,
    KeywordName,
    Limit,
    Offset,
    Page,
    PhotoId,
    page,
    router,
    service,
)

routes = router("Keywords")


@dataclass(frozen=True)
class Edit:
    changed: int
    action: Action


@dataclass(frozen=True)
class Decided:
    changed: int
    action: Action | None
    """None if every photo was left out."""
    left_out: list[Unavailable]
    """The photos that have been deleted meanwhile."""


@dataclass(frozen=True)
class Named:
    keyword: str


class Decision(Body):
    photo: PhotoId
    keyword: KeywordName
    """A path such as `Parent|Child` or `|Flat`, or a name that fits one keyword."""
    applies: StrictBool


class Decisions(Body):
    decisions: list[Decision] = Field(min_length=1, max_length=MAX_PAGE)
    label: str = Field("review", max_length=2000)
    """What the history calls this action."""


class Merging(Body):
    keywords: list[KeywordName] = Field(min_length=1, max_length=100)
    into: KeywordName


class Deletion(Body):
    keyword: KeywordName


class SettingKind(Body):
    keyword: KeywordName
    kind: Kind


class Undoing(Body):
    key: str | None = None
    """Refuse unless it is this action's turn, so that nobody else's is undone or redone."""


def _last_action(photos: Collection) -> Action:
    if not (history := photos.history()):
        raise HTTPException(409, "there is nothing to undo")
    return Action(*history[-1])


@routes.get("/keywords", response_model=Page[ListedKeyword])
def keywords(
    request: Request,
    q: Annotated[str, Query(description="Only keywords that contain this.")] = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """Keywords from root to leaf: those whose leaf starts with `q` first, then the commonest.

    `q` also finds synonyms, and the terms of a vocabulary that no photo has yet.
    """
    typed, photos = plain(q), service(request).photos
    terms = {fold_path(path): path for path in (photos.complete_term(q) if typed else ())}
    found = [
        each
        for each in photos.list_keywords(relearn=False)
        if terms.pop(fold_path(each.levels), None) or typed in plain(each.keyword)
    ]
    found += [ListedKeyword("|".join(path), 0, "subject", path) for path in terms.values()]
    found.sort(key=lambda each: not plain(each.levels[-1]).startswith(typed))
    return Json(page(found, offset, limit))


@routes.get("/keywords/tree", response_model=Page[ListedKeyword])
def keyword_tree(
    request: Request,
    stack: Annotated[bool, Query(description="Count pictures, as a stacked search does.")] = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """Keywords and headings, each before its branch. `photos` counts the whole branch, once."""
    return Json(
        page(service(request).photos.keyword_tree(relearn=False, stack=stack), offset, limit)
    )


@routes.get("/keywords/current", response_model=Named)
def current_name(request: Request, keyword: KeywordName) -> Json:
    """What a keyword has been renamed to, or else the keyword as it was given."""
    return Json(Named(service(request).photos.current_name(keyword)))


@routes.post("/decisions", response_model=Decided)
def decide(request: Request, body: Decisions) -> Json:
    """Rule keywords in or out, as one action. No file changes until sidecars are written."""
    shared = service(request)
    with shared.editing():
        ids = list({each.photo for each in body.decisions})
        paths = {photo.id: photo.path for photo in shared.photos.photos(ids)}
        left_out = shared.photos.gone([each for each in ids if each not in paths])
        rulings = [
            Ruling(paths[each.photo], each.keyword, each.applies)
            for each in body.decisions
            if each.photo in paths
        ]
        changed = shared.photos.decide(rulings, body.label)
        return Json(Decided(changed, _last_action(shared.photos) if rulings else None, left_out))


@routes.post("/keywords/merge", response_model=Edit)
def merge(request: Request, body: Merging) -> Json:
    """Rename or move keywords, with all below them, on every photo, now and in future."""
    shared = service(request)
    with shared.editing():
        changed = shared.photos.merge_keywords(body.keywords, body.into)
        return Json(Edit(changed, _last_action(shared.photos)))


@routes.post("/keywords/delete", response_model=Edit)
def delete(request: Request, body: Deletion) -> Json:
    """Take a keyword, and all below it, from every photo."""
    shared = service(request)
    with shared.editing():
        changed = shared.photos.delete_keyword(body.keyword)
        return Json(Edit(changed, _last_action(shared.photos)))


@routes.post("/keywords/kind", response_model=Action)
def set_kind(request: Request, body: SettingKind) -> Json:
    """Set the kind of a keyword and of those below it."""
    shared = service(request)
    with shared.editing():
        shared.photos.set_keyword_kind(body.keyword, body.kind)
        return Json(_last_action(shared.photos))


@routes.get("/history", response_model=Page[Action])
def history(
    request: Request,
    undone: Annotated[bool, Query(description="Those that can be redone instead.")] = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The actions that can be undone, the last first."""
    actions = [Action(*each) for each in reversed(service(request).photos.history(undone=undone))]
    return Json(page(actions, offset, limit))


@routes.post("/undo", response_model=Action)
def undo(request: Request, body: Undoing) -> Json:
    """Take back the last action."""
    shared = service(request)
    with shared.editing():
        last = _last_action(shared.photos)
        if body.key not in (None, last.key):
            raise HTTPException(409, f'someone has made a later change: "{last.label}"')
        shared.photos.undo()
        return Json(last)


@routes.post("/redo", response_model=Action)
def redo(request: Request, body: Undoing) -> Json:
    """Bring back the action that was undone last."""
    shared = service(request)
    with shared.editing():
        for due in shared.photos.history(undone=True)[:1]:
            if body.key not in (None, due.key):
                raise HTTPException(409, f'another change is to be redone first: "{due.label}"')
        if action := shared.photos.redo():
            return Json(Action(*action))
    raise HTTPException(409, "there is nothing to redo")
