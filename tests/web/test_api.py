"""The REST API answers as the library does."""

from dataclasses import asdict
from pathlib import Path

import pytest
from colour_world import write_photo
from themed_texts import THEMES


def names(answer):
    return [Path(each["path"]).stem for each in answer["results"]]


def colours(answer):
    return {name.partition("-")[0] for name in names(answer)}


def test_a_search_gives_the_librarys_hits_in_pages(site):
    hits = list(map(asdict, site.photos.search("green")))
    pages = [site.get("/search", q="green", limit=15, offset=offset) for offset in (0, 15)]
    assert len(hits) == 20
    account = {"query": "green", "understood": [], "total": 20, "facets": None}
    assert pages[0] == account | {"results": hits[:15]}
    assert pages[1]["results"] == hits[15:]


def test_with_no_words_all_lists_the_newest_first(site):
    assert not site.get("/search")["results"]
    assert names(site.get("/search", q="keyword:green", all=True, limit=2)) == [
        "green-16",
        "green-15",
    ]


def test_examples_steer_a_search(site):
    assert colours(site.get("/search", like=site.id("red-1.jpg"))) == {"red"}
    last = names(site.get("/search", unlike=site.id("red-1.jpg"), all=True))[-19:]
    assert all(name.startswith("red") for name in last)


def test_an_uploaded_image_is_searched_with_or_refused(site, folder):
    image = write_photo(folder / "example.png", "yellow").read_bytes()
    assert colours(site.http.post("/api/search/image", content=image).json()) == {"yellow"}
    assert site.http.post("/api/search/image", content=b"no image").status_code == 400


def test_groups_and_scenes_hold_every_photo_once(site):
    groups = site.get("/search/groups", all=True)["groups"]
    assert sorted(map(colours, groups), key=min) == [{"blue"}, {"green"}, {"red"}, {"yellow"}]
    scenes = site.get("/scenes")["results"]
    ids = [site.get("/scenes/photos", label=scene["label"])["results"] for scene in scenes]
    assert [scene["count"] for scene in scenes] == list(map(len, ids))
    assert sorted(id for some in ids for id in some) == list(range(1, 81))


def test_a_photo_has_its_metadata_suggestions_and_region(site):
    path = f"/photos/{site.id('green-19.jpg')}"
    assert site.get(path).items() >= {"rating": 1, "width": 64, "keywords": []}.items()
    assert site.get(f"{path}/suggestions")["results"][0]["keyword"] == "green"
    box = site.get(f"{path}/region", keyword="green")
    assert (box["left"], box["top"]) == (0, 0)
    assert box["right"] < 1


def test_vectors_come_by_id(site):
    [row] = site.get("/vectors", id=[photo := site.id("green-19.jpg"), 9999])["results"]
    assert (row["id"], max(row["vector"])) == (photo, row["vector"][1])


def test_completion_puts_beginnings_first(site):
    found = site.get("/keywords", q="RE")["results"]
    assert found == [
        {"keyword": "Colours|red", "levels": ["Colours", "red"], "photos": 18, "kind": "subject"},
        {
            "keyword": "Colours|green",
            "levels": ["Colours", "green"],
            "photos": 17,
            "kind": "subject",
        },
    ]


def test_the_audit_finds_the_planted_faults(site):
    assert names(site.get("/audit", problem="wrong")) == ["blue-0"]
    missing = ["green-17", "green-18", "green-19"]
    assert sorted(names(site.get("/audit", problem="missing", keyword="green"))) == missing
    assert sorted(names(site.get("/suggestions", keyword="green", limit=3))) == missing
    queues = site.get("/audit/keywords", problem="missing")["results"]
    assert {"keyword": "green", "problem": "missing", "photos": 3} in queues


def test_proposals_follow_the_examples_and_leave_out_what_was_judged(own_site):
    assert not own_site.get("/proposals", keyword="brand")["results"]
    for number in range(5):
        own_site.decide(f"yellow-{number}.jpg", "brand")
    own_site.decide("blue-3.jpg", "brand", applies=False)
    answer = own_site.get("/proposals", keyword="brand")
    assert set(names(answer)[:15]) == {f"yellow-{number}" for number in range(5, 20)}
    assert len(answer["results"]) == 74
    assert "blue-3" not in names(answer)


def test_a_dismissed_pair_is_not_offered_for_merging(own_site):
    own_site.decide("red-1.jpg", "red roof")
    own_site.decide("red-2.jpg", "red roofs")
    assert own_site.get("/synonyms")["total"] == 1
    own_site.post("/synonyms/dismiss", keyword="red roof", other="red roofs")
    assert own_site.get("/synonyms")["total"] == 0
    own_site.post("/synonyms/dismiss", keyword="red roofs", other="red roof", undo=True)
    assert own_site.get("/synonyms")["total"] == 1


def test_undo_takes_back_nobody_elses_work(own_site):
    first = own_site.decide("red-1.jpg", "mine")["action"]
    second = own_site.post("/keywords/merge", keywords=["mine"], into="ours")["action"]
    assert own_site.http.post("/api/undo", json={"key": first["key"]}).status_code == 409
    assert own_site.keywords_of("red-1.jpg") == ["red", "ours"]
    assert own_site.get("/history")["results"] == [second, first]
    assert own_site.post("/undo", key=second["key"]) == second
    assert own_site.keywords_of("red-1.jpg") == ["red", "mine"]


def test_delete_and_redo_and_a_name_that_fits_two_keywords(own_site):
    own_site.decide("blue-1.jpg", "Moods|red")
    answer = own_site.http.post("/api/keywords/delete", json={"keyword": "red"})
    assert (answer.status_code, "Moods|red" in answer.text) == (400, True)
    deletion = own_site.post("/keywords/delete", keyword="Moods|red")
    assert deletion["changed"] == 1
    own_site.post("/undo")
    assert own_site.get("/history", undone=True)["results"] == [deletion["action"]]
    assert own_site.http.post("/api/redo", json={"key": "another"}).status_code == 409
    assert own_site.post("/redo") == deletion["action"]
    assert own_site.keywords_of("blue-1.jpg") == ["blue"]
    assert own_site.http.post("/api/redo", json={}).status_code == 409


def test_a_kind_is_set_for_a_branch(own_site):
    assert own_site.post("/keywords/kind", keyword="Colours", kind="housekeeping")["label"]
    assert {each["kind"] for each in own_site.get("/keywords")["results"]} == {"housekeeping"}
    assert own_site.get("/audit", keyword="green")["total"] == 0


def test_a_batch_with_one_bad_decision_stores_none(own_site):
    good = {"photo": 1, "keyword": "fine", "applies": True}
    for fault, status in ({"photo": 999}, 404), ({"keyword": "a\0b"}, 400), ({"apply": 1}, 422):
        answer = own_site.http.post("/api/decisions", json={"decisions": [good, good | fault]})
        assert answer.status_code == status
    assert not own_site.photos.history()


def test_sidecars_are_written_only_when_asked_for(own_site):
    photo = own_site.folder / "blue-0.jpg"
    before = photo.read_bytes()
    own_site.decide(photo.name, "red", applies=False)
    (change,) = own_site.get("/sidecars")["results"]
    assert (change["id"], change["removed"]) == (own_site.id(photo.name), ["Colours|red"])
    assert not list(own_site.folder.glob("*.xmp"))
    assert own_site.http.post("/api/sidecars?plan=another").status_code == 409
    plan = own_site.get("/sidecars")["plan"]
    assert own_site.post(f"/sidecars?plan={plan}")["results"] == [change]
    assert "blue" in Path(change["sidecar"]).read_text()
    assert photo.read_bytes() == before
    assert own_site.get("/sidecars")["total"] == 0


def test_an_article_gets_photos_and_its_passages(site):
    passages = [f"{'On and on the story goes. ' * 4}It is {end}." for end in ("red", "untold")]
    answer = site.post("/match", text="\n\n".join(passages))
    assert answer["passages"] == passages
    assert colours(answer) == {"red"}
    assert {each["passage"] for each in answer["results"]} == {passages[0]}
    assert answer["results"][0]["lead"]
    more = site.post("/match", text=passages[1], less_likely=True)["results"]
    assert {each["likely"] for each in more} == {False}


def test_texts_are_clustered_and_matched(site):
    texts = [
        {"id": f"{theme}-{number}", "text": " ".join(THEMES[theme][number:])}
        for theme in range(2)
        for number in range(3)
    ]
    clusters = site.post("/texts/cluster", texts=texts, language="en")["clusters"]
    assert sorted(sorted(each["ids"]) for each in clusters) == [
        ["0-0", "0-1", "0-2"],
        ["1-0", "1-1", "1-2"],
    ]
    found = site.post("/texts/match", text=" ".join(THEMES[1]), against=texts, language="en")
    assert found["results"][0]["id"].startswith("1-")


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/api/search?q=after:soon", 400, "not a date"),
        ("/api/search?limit=-1", 422, "limit"),
        ("/api/search?q=" + "a" * 2001, 422, "2000 characters"),
        ("/api/search?like=999", 400, "999"),
        ("/api/photos/999/thumbnail", 404, "999"),
    ],
    ids=["date", "limit", "length", "example", "photo"],
)
def test_a_refusal_names_its_cause(site, url, status, cause):
    answer = site.http.get(url)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_request_is_explained_counted_and_completed(site):
    answer = site.get("/search", q="horizontal keyword:green", limit=1, facets=True)
    assert [each["as"] for each in answer["understood"]] == [
        "orientation:landscape",
        "keyword:green",
    ]
    assert [each["count"] for each in answer["facets"]["orientation"]] == [answer["total"]]
    assert site.get("/search", q="horizontal", literal=True)["understood"] == []
    assert site.get("/search/completions", q='red -"gre')["results"][0]["query"] == "red -green"


def test_the_first_sidecar_changes_are_those_of_the_preview(own_site):
    for name in "red-3.jpg", "blue-2.jpg", "green-1.jpg":
        own_site.decide(name, "barn")
    first = own_site.get("/sidecars/first", limit=2)["results"]
    assert (len(first), first) == (2, own_site.get("/sidecars")["results"][:2])


def test_the_history_tells_a_new_name_from_a_merge(own_site):
    for keyword, into in ("red", "scarlet"), ("scarlet", "Scarlet"), ("Scarlet", "blue"):
        own_site.post("/keywords/merge", keywords=[keyword], into=into)
    labels = [action["label"] for action in own_site.get("/history")["results"]]
    assert [label.split()[0] for label in labels] == ["merge", "rename", "rename"]
