import numpy as np
import pytest
from themed_texts import themed_texts

from pictopic.arrays import unit_rows
from pictopic.corpus import Document
from pictopic.errors import FileError, ModelError, PictopicError
from pictopic.snippets import Inventory, match
from pictopic.snippets.indexes import TermIndex, VectorIndex
from pictopic.snippets.inventory import INVENTORY_FILE
from pictopic.snippets.rankers import with_topic_terms

ADS = [
    Document("cruise", "Arctic cruises", "Watch seals on the ice", "walrus; tundra"),
    Document("broker", "Cheap broker", "Trade shares", "dividend; bond"),
    Document("tickets", "Opera tickets", "Every concert", "violin; choir"),
    Document("empty"),
]


@pytest.fixture
def settings(topics, encoder):
    return {
        "mixed": {"encoder": encoder},
        "mixed with topics": {"encoder": encoder, "topics": topics},
        "ad": {"method": "AD"},
        "ad-kw": {"method": "AD_KW"},
        "aak-exp": {"method": "aak-exp", "corpus": themed_texts(30)},
        "ht": {"method": "ht", "topics": topics},
    }


def ids(matches):
    return [found.id for found in matches]


@pytest.mark.parametrize(
    ("method", "by_keyword", "by_theme"),
    [
        ("ad", [], []),
        ("ad-kw", ["cruise"], []),
        ("aak-exp", ["cruise"], ["tickets"]),
        ("ht", ["cruise"], ["tickets"]),
        ("mixed", ["cruise"], ["tickets"]),
        ("mixed with topics", ["cruise"], ["tickets"]),
    ],
)
def test_what_each_method_can_find(tmp_path, settings, encoder, method, by_keyword, by_theme):
    prepared = Inventory.prepare(ADS, **settings[method])
    prepared.save(tmp_path / "ads")
    loaded = Inventory.load(tmp_path / "ads", encoder)
    pages = ["Walrus. " * 3, "The cello and the orchestra play a melody.", "Quantum physics.", ""]
    assert [ids(loaded.match(page)) for page in pages] == [by_keyword, by_theme, [], []]
    assert loaded.match(pages[1], cut_off=False) == prepared.match(pages[1], cut_off=False)
    assert len(loaded.match(pages[2], cut_off=False)) == len(ADS)


@pytest.mark.parametrize("method", ["ht", "mixed with topics"])
def test_a_match_says_what_it_shares(settings, topics, method):
    ((found,),) = match(["Seals and a walrus cub in the snow"], ADS, **settings[method])
    assert sorted(found.words) == ["seals", "walrus"]
    assert ["tundra" in topics.topic(number).words for number in found.topics] == [True]
    assert "walrus" in found.why
    assert f"topic {found.topics[0]}" in found.why


def test_the_end_of_a_long_page_counts(encoder):
    page = "\n\n".join([*themed_texts(30, 12)[::3], "An orchestra played the cello at the opera."])
    assert ids(Inventory.prepare(ADS, encoder=encoder).match(page)) == ["cruise", "tickets"]


def test_only_a_long_page_is_encoded_without_its_stop_words(encoder):
    inventory, text = Inventory.prepare(ADS, encoder=encoder), themed_texts(1, 12)[0]
    for copies, has_stop_words in (1, True), (9, False):
        encoder.seen.clear()
        assert ids(inventory.match("\n\n".join([text] * copies), limit=1)) == ["cruise"]
        assert ("and" in encoder.seen[0].split()) == has_stop_words


def test_feedback_lifts_ads_that_resemble_the_best(encoder):
    ads = ["zebra okapi", "qq", "okapi", *(f"filler{number}" for number in range(100))]
    found = Inventory.prepare(ads, encoder=encoder, language="en").match("zebra", 2, cut_off=False)
    assert ids(found) == ["0", "2"]


def test_an_inventory_quotes_nothing_of_the_topic_models_corpus(tmp_path, encoder, topics):
    Inventory.prepare(ADS, encoder=encoder, topics=topics).save(tmp_path / "ads")
    with INVENTORY_FILE.reading(tmp_path / "ads") as (header, _):
        assert topics.examples
        assert not header["topic_model"]["examples"]


def test_a_loaded_inventory_encodes_only_the_page(tmp_path, encoder):
    Inventory.prepare(["seal"], encoder=encoder).save(tmp_path / "ads")
    encoder.seen.clear()
    assert ids(Inventory.load(tmp_path / "ads", encoder).match("walrus")) == ["0"]
    assert encoder.seen == ["walrus"]
    encoder.name = "another"
    with pytest.raises(ModelError, match="prepared with themes"):
        Inventory.load(tmp_path / "ads", encoder)


def test_a_topic_model_is_no_inventory(tmp_path, topics):
    topics.save(tmp_path / "model")
    with pytest.raises(FileError, match="no pictopic inventory"):
        Inventory.load(tmp_path / "model")


@pytest.mark.parametrize("method", ["mixed", "ad"])
def test_ads_without_words(settings, method):
    assert match(["seal"], ["", "the"], **settings[method]) == [[]]


@pytest.mark.parametrize(
    ("ads", "options", "reason"),
    [
        ([], {}, "no ads"),
        (ADS * 2, {}, "'cruise' occurs twice"),
        (ADS, {"method": "aak-exp"}, "needs --corpus"),
    ],
)
def test_wrong_input(ads, options, reason):
    with pytest.raises(PictopicError, match=reason):
        Inventory.prepare(ads, **options)


def test_topics_join_a_text_in_proportion(topics):
    terms = ["seal"] * 30 + ["bank"] * 10
    (expanded,) = with_topic_terms([terms], topics)
    added = expanded[len(terms) :]
    assert sorted(map(added.count, set(added))) == [5, 15]


def test_term_scores_are_cosines_of_tf_idf():
    index = TermIndex.of([["ice", "ice", "seal"], ["seal"], ["bank"]], damped=False)
    ice, seal = np.log(4 / 1.5), np.log(4 / 2.5)
    expected = [seal / np.hypot(2 * ice, seal), 1, 0]
    assert index.scores(index.query(["seal"])) == pytest.approx(expected)


def test_byte_vectors_score_like_floats():
    vectors = unit_rows(np.random.default_rng(0).normal(0.5, size=(200, 384)))
    index, directions = VectorIndex.of(vectors), unit_rows(vectors - vectors.sum(axis=0) / 220)
    assert index.scores(index.query(vectors[0])) == pytest.approx(
        directions @ directions[0], abs=0.005
    )
    assert index.originals(np.arange(200)) == pytest.approx(vectors, abs=0.002)


@pytest.mark.parametrize("limit", [0, 1, 3, 9, None])
def test_ties_keep_their_order(limit):
    inventory = Inventory.prepare(["bank", "seal"] * 2 + ["bank"], method="ad", language="en")
    found = inventory.match("seal", limit, cut_off=False)
    assert [each.id for each in found] == list("13024")[:limit]
