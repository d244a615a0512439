import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from fastapi import Request
from pydantic import Field

from pictopic.collection import Illustration
from pictopic.collection.search.articles.outline import outline
from pictopic.records import TextCluster
from pictopic.web.api.common import Body, Json, Limit, router, service

if TYPE_CHECKING:
    from pictopic.corpus import Document

MAX_ARTICLE_CHARACTERS = 100_000
MAX_TEXT_CHARACTERS = 10_000
MAX_TEXTS = 5000

Article = Annotated[str, Field(max_length=MAX_ARTICLE_CHARACTERS)]
ShortText = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]

routes = router("Texts", slow=True)
_reading = threading.Lock()  # one batch uses every core, and memory by the square of its size


class Text(Body):
    id: ShortText
    title: ShortText = ""
    text: ShortText = ""
    keywords: ShortText = ""

    def document(self) -> "Document":
        from pictopic.corpus import Document

        return Document(self.id, self.title, self.text, self.keywords)


class TextToMatch(Body):
    text: Article
    limit: Limit = 100
    all: bool = False
    """Go on past the end of relevance."""


class ArticleToIllustrate(TextToMatch):
    less_likely: bool = False
    """Add the next best photos, also where nothing suits."""


class PageAndAds(TextToMatch):
    against: list[Text] = Field(min_length=1, max_length=MAX_TEXTS)
    language: ShortText | None = None
    """Such as en or vi. By default it is told from the texts."""


class TextsToCluster(Body):
    texts: list[Text] = Field(max_length=MAX_TEXTS)
    query: ShortText = ""
    """What the texts were found by."""
    threshold: float | None = Field(None, ge=0, le=1)
    """Higher gives smaller clusters."""
    min_size: int | None = Field(None, ge=1)
    """Smaller clusters are shown together, as other topics."""
    language: ShortText | None = None
    """Such as en or vi. By default it is told from the texts."""


@dataclass(frozen=True)
class PhotoMatches:
    results: list[Illustration]
    passages: list[str]


@dataclass(frozen=True)
class TextMatch:
    id: str
    score: float
    why: str


@dataclass(frozen=True)
class TextMatches:
    results: list[TextMatch]


@dataclass(frozen=True)
class TextClusters:
    clusters: list[TextCluster]


@routes.post("/match", response_model=PhotoMatches)
def match_photos(request: Request, body: ArticleToIllustrate) -> Json:
    """A lead picture and photos for an article, each with its passage; and all passages."""
    with _reading:
        found = service(request).photos.match(
            body.text, limit=body.limit, cut_off=not body.all, less_likely=body.less_likely
        )
    return Json(PhotoMatches(found, [each.text for each in outline(body.text).passages]))


@routes.post("/texts/match", response_model=TextMatches)
def match_texts(request: Request, body: PageAndAds) -> Json:
    """The ads, or other short texts, that suit a page."""
    from pictopic import snippets

    with _reading:
        (found,) = snippets.match(
            [body.text],
            [ad.document() for ad in body.against],
            limit=body.limit,
            cut_off=not body.all,
            language=body.language,
            encoder=service(request).sentence_encoder,
        )
    return Json(TextMatches([TextMatch(each.id, each.score, each.why) for each in found]))


@routes.post("/texts/cluster", response_model=TextClusters)
def cluster_texts(request: Request, body: TextsToCluster) -> Json:
    """Short texts, such as search results, sorted into groups with readable labels."""
    from pictopic import snippets

    with _reading:
        found = snippets.cluster(
            [text.document().content for text in body.texts],
            query=body.query,
            threshold=body.threshold,
            min_size=body.min_size,
            language=body.language,
            encoder=service(request).sentence_encoder,
        )
    ids = [text.id for text in body.texts]
    clusters = [
        TextCluster(each.label, [ids[at] for at in each.members], each.other) for each in found
    ]
    return Json(TextClusters(clusters))
