"""The audit's array work, against the plain rules that it stands for."""

from itertools import product

import numpy as np
import pytest
from colour_world import COLOURS, write_photo

from pictopic.collection.review.audit import queues_of
from pictopic.keywords import fold_path, has_already


@pytest.fixture
def photos(collection, folder):
    for colour, number in product(COLOURS, range(14)):
        keywords = [f"Colours|{colour}"] * (number < 11) + ["Colours|red"] * (number == 0)
        write_photo(folder / f"{colour}-{number}.jpg", colour, keywords=keywords)
    collection.index(folder)
    return collection


@pytest.mark.parametrize("few_terms", [0, 100])
def test_what_photos_have_is_what_their_keywords_say(photos, folder, monkeypatch, few_terms):
    monkeypatch.setattr("pictopic.store.keywords._FEW_TERMS", few_terms)
    for number, keyword in enumerate(["|red", "Colours", "Moods|Red|deep", "|deep"]):
        photos.add_keyword(keyword, folder / f"blue-{number + 10}.jpg")
    store = photos._store.keywords
    carried = store.of(ids := photos.ids(folder))
    cells = list(product(ids, store.terms().values()))
    own, implied = store.have(*np.array([(photo, term.id) for photo, term in cells]).T)
    for (photo, term), is_own, is_implied in zip(cells, own, implied, strict=True):
        keywords = carried.get(photo, ())
        assert is_own == (fold_path(term.path) in map(fold_path, keywords))
        assert is_implied == has_already(keywords, term.path)


def test_queues_count_the_findings_also_before_a_merge_is_learned(photos):
    for _ in range(2):
        queues = photos.audit_by_keyword(relearn=False)
        assert {each.problem for each in queues} >= {"missing"}
        assert set(queues) == set(queues_of(photos.audit(relearn=False)))
        photos.merge_keywords(queues[0].keyword, "Other|name")


@pytest.mark.parametrize("problem", [None, "wrong", "missing"])
def test_a_page_of_the_audit_is_part_of_the_whole(photos, problem):
    whole = [each for each in photos.audit(at_least=0.01) if problem in (None, each.problem)]
    page = photos.audit_page(1, 2, problem=problem, at_least=0.01)
    assert (page.results, page.total) == (whole[1:3], len(whole))


def test_a_name_is_followed_through_renames_while_they_stand(photos):
    photos.merge_keywords("green", "verdant")
    photos.merge_keywords("Colours", "Hues")
    assert list(map(photos.current_name, ["green", "Colours|red", "new"])) == [
        "verdant",
        "red",
        "new",
    ]
    photos.undo()
    photos.undo()
    assert photos.current_name("green") == "green"
