import numpy as np
import pytest
from stand_in_sentences import ThemeEncoder

from pictopic.errors import PictopicError
from pictopic.snippets import Candidate, LabelWeights, label_groups
from pictopic.snippets.labels import WITH_TOPICS, WITHOUT_TOPICS

TIGER = [
    "Upgrade to <b>Mac OS X</b> Tiger today - Official Site",
    "Tiger: what is new in Mac OS X &amp; why",
    "Tiger (MAC OS X) reviewed - Official Site",
    "Tiger Woods wins again",
    "A putt by Tiger Woods, the official site says",
    "Bengal Tiger Facts",
    "How the Bengal tiger hunts",
]
GROUPS = [[0, 1, 2], [3, 4], [5, 6]]


def labels(texts, groups, **options):
    return [found.label for found in label_groups(texts, groups, encoder=ThemeEncoder(), **options)]


def test_labels_are_whole_phrases_as_people_write_them():
    assert labels(TIGER, GROUPS) == ["Mac OS X", "Tiger Woods", "Bengal tiger"]


def test_of_equally_frequent_words_the_one_closest_in_meaning_wins():
    texts = [f"price, walrus, {word}" for word in ("seal", "ice", "tundra", "snow")]
    (found,) = label_groups([*texts, "bank", "bond"], [range(4)], encoder=ThemeEncoder())
    assert [candidate.text for candidate in found.candidates[:2]] == ["walrus", "price"]


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["Walrus carded, then released", "Carded and released: a walrus"], "walrus"),
        (["Inflation hits a high", "Inflation hits the poor"], "Inflation"),
        (["Jaguar models important solvent effects"], "important solvent effects"),
        (["Solve Rubik's Cube", "Try Rubik's Cube"], "Rubik's Cube"),
        (
            ["The Battle of the Coral Sea ends", "In the Battle of the Coral Sea"],
            "Battle of the Coral Sea",
        ),
        (
            ["June 10: Earth Observing System", "Earth Observing System, June 10"],
            "Earth Observing System",
        ),
        (["King Arthur drew the sword", "The sword that King Arthur held"], "King Arthur, sword"),
        (["Quickly", "so quickly"], "quickly"),
    ],
)
def test_labels_are_noun_phrases_where_there_are_any(texts, label):
    (found,) = labels(texts, [range(len(texts))], language="en")
    assert found.lower() == label.lower()


def test_a_name_is_not_cut_short():
    assert labels(["West Highland White Terrier"], [[0]]) == ["West Highland White Terrier"]


@pytest.mark.parametrize("groups", [[], [[]], [[0, 7]], [[-1]]])
def test_groups_must_hold_the_texts(groups):
    with pytest.raises(PictopicError, match="group"):
        labels(TIGER, groups)


def test_vietnamese_labels():
    texts = [
        "Giá điện thoại di động giảm mạnh",
        "Nên mua điện thoại di động nào?",
        "Hôm nay thị trường chứng khoán tăng",
        "Cơ hội trên thị trường chứng khoán",
    ]
    assert labels(texts, [[0, 1], [2, 3]]) == ["điện thoại di động", "thị trường chứng khoán"]


def test_a_name_ends_before_its_verb_in_a_language_without_a_tagger():
    texts = ["Die Deutsche Bank steigt", "Die Deutsche Bank sinkt"]
    assert labels(texts, [[0, 1]], language="de") == ["Deutsche Bank"]


def test_labels_differ_and_are_not_the_query():
    texts = ["Jaguar, cars", "Jaguar; car", "jaguars, cars, parts", "Jaguar: parts"]
    assert labels(texts, [[0, 1], [2, 3]], query="jaguar") == ["cars", "parts"]


def test_the_thesis_takes_only_collocations(topics):
    texts = ["polar bear swims fast", "one polar bear swims slowly", "bank", "a bank"]

    def candidates(**options):
        found = label_groups(texts, [[0, 1], [2, 3]], language="en", **options)
        return {candidate.text: candidate.features for candidate in found[0].candidates}

    assert set(candidates(label_weights=WITHOUT_TOPICS)) == {"polar", "bear", "swims"}
    with_topics = candidates(label_weights=WITH_TOPICS, topics=topics)
    assert set(with_topics) == {"polar", "bear", "swims", "polar bear"}
    assert with_topics["polar"][0] > 0.9
    assert with_topics["swims"] == (0, 1, 1, 0, 0)


def test_weights_decide_the_ranking():
    texts = ["ice, seal", "ice, seal", "ice", "ice, bank", "bank", "bank"]
    groups = [[0, 1, 2], [3, 4, 5]]
    assert labels(texts, groups, label_weights=LabelWeights(0, 1, 0, 0, 0))[0] == "ice"
    assert labels(texts, groups, label_weights=LabelWeights(0, 1, 0, 0, -1))[0] == "seal"


def test_fitted_weights_recover_the_judges_rule():
    features = np.random.default_rng(0).random((2000, 5))
    judged = [(Candidate("", tuple(row)), row[1] > row[4]) for row in features]
    assert LabelWeights.fit(judged) == pytest.approx((0, 1, 0, 0, -1), abs=0.08)
    with pytest.raises(PictopicError, match="good and bad"):
        LabelWeights.fit([(candidate, True) for candidate, _ in judged])
