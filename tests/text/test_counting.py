import pytest
from sklearn.feature_extraction.text import CountVectorizer

from pictopic.text import Analyzer, counting
from pictopic.text.counting import TermCounter, t_score, useful_terms

TEXTS = ["The stock market fell. Stock, market", "", "market of stock; prices rose, prices fell"]


def counted(texts):
    analyzer, counter = Analyzer(), TermCounter()
    for text in texts:
        counter.add(analyzer.terms_and_gaps(analyzer.tokens(text)))
    return counter


def test_counts_agree_with_scikit_learn():
    counter = counted(TEXTS)
    expected = CountVectorizer(analyzer=Analyzer(), vocabulary=counter.vocabulary())
    assert (counter.counts() != expected.transform(TEXTS)).nnz == 0


def test_t_score_in_closed_form():
    assert t_score(9, 100, 30, 1000) == pytest.approx((9 - 3) / 3)


def test_pairs_cross_no_punctuation_stop_word_or_document(monkeypatch):
    monkeypatch.setattr(counting, "_MIN_PAIRS_TO_MERGE", 2)
    found = counted(TEXTS * 30).collocations(threshold=0.5)
    assert found["stock", "market"] == pytest.approx(t_score(30, 90, 90, 330))
    assert set(found) == {
        ("stock", "market"),
        ("market", "fell"),
        ("prices", "rose"),
        ("prices", "fell"),
    }


def test_rare_and_common_terms_are_filtered():
    counter = counted(["common rare", "common useful", "common useful", "common"])
    kept = useful_terms(counter.counts(), min_documents=2, max_share=0.5)
    assert [counter.vocabulary()[column] for column in kept] == ["useful"]
