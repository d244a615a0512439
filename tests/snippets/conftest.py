import pytest
from stand_in_sentences import ThemeEncoder
from themed_texts import themed_texts

from pictopic.corpus import TopicModel


@pytest.fixture
def encoder():
    return ThemeEncoder()


@pytest.fixture(scope="session")
def topics():
    return TopicModel.train(themed_texts(60), n_topics=3, max_iter=50)
