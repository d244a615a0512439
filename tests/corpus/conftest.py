import pytest
from themed_texts import themed_texts

from pictopic.corpus import TopicModel


@pytest.fixture(scope="session")
def model():
    return TopicModel.train(themed_texts(60), n_topics=3, max_iter=50)
