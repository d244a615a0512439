import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import zscore

from pictopic.arrays import unit_rows
from pictopic.encoders.sentences import ENGLISH_MODEL, load_sentence_encoder
from pictopic.snippets import match
from pictopic.snippets.indexes import VectorIndex
from pictopic.snippets.subjects import Subjects, subjects_for
from pictopic.snippets.suitability import Suitability


def test_a_mixture_is_a_softmax_over_descriptions_summed_by_subject():
    draw = np.random.default_rng(0)
    descriptions, texts = unit_rows(draw.normal(size=(5, 8))), unit_rows(draw.normal(size=(3, 8)))
    chances = softmax(1.5 * zscore(texts @ descriptions.T, axis=1), axis=1)
    expected = np.column_stack([chances[:, :2].sum(axis=1), chances[:, 2:].sum(axis=1)])
    subjects = Subjects(descriptions, np.array([0, 2]))
    assert subjects.vectors(texts) ** 2 == pytest.approx(expected, abs=1e-5)
    assert not subjects.vectors(np.zeros(8, np.float32)).any()


def test_texts_that_share_no_word_share_a_subject(encoder):
    texts = ["football striker", "tennis tournament", "hospital surgery"]
    football, tennis, hospital = subjects_for(encoder).vectors(encoder.encode(texts))
    assert football.argmax() == tennis.argmax() != hospital.argmax()


@pytest.mark.parametrize(("sides", "suits"), [(1, False), (5, True)])
def test_equally_close_ads_pass_only_if_they_cover_several_sides_of_the_page(sides, suits):
    page = unit_rows(np.r_[np.ones(5), np.zeros(379)])
    ads = unit_rows(np.random.default_rng(0).normal(size=(10_000, 384)) * (np.arange(384) >= 5))
    ads[:10] = (
        0.66 * np.eye(384)[np.arange(10) % sides] + 0.75 * np.eye(384)[5 + np.arange(10) % sides]
    )
    one_subject = Subjects(np.eye(384, dtype=np.float32), np.array([0]))
    best = np.arange(50)
    found = Suitability(VectorIndex.of(ads), one_subject, page[None]).of(best, best)
    assert found.tolist() == [suits] * 10 + [False] * 40


@pytest.mark.real_model
def test_the_real_model_finds_subjects_and_refuses_unrelated_ads():
    texts = [
        "Striker scores twice in derby",
        "Sprinter breaks world record",
        "Seed out of Wimbledon",
    ]
    texts += ["Flu vaccine runs short", "New drug slows diabetes", "Surgeons transplant a heart"]
    encoder = load_sentence_encoder(ENGLISH_MODEL)
    found = subjects_for(encoder).vectors(encoder.encode(texts)).argmax(axis=1).tolist()
    assert found[0] != found[3]
    assert found == [found[0]] * 3 + [found[3]] * 3
    pages = ["Investors bought bank stocks on Tuesday.", "The bishop gave a sermon."]
    found = match(pages, ["Trade shares with no commission", "Dog food", "Winter tyres"])
    assert [[each.id for each in ads] for ads in found] == [["0"], []]
