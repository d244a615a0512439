import os
from pathlib import Path

import pytest
import windows_rule
from colour_world import ColourEncoder
from hypothesis import settings

from pictopic import Collection

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
windows_rule.apply()


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_model") and not os.environ.get("PICTOPIC_TEST_REAL_MODEL"):
        pytest.skip("set PICTOPIC_TEST_REAL_MODEL=1 to download and test the real model")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the evaluation data is not beside this checkout")
    return folder


@pytest.fixture
def encoder(tmp_path):
    return ColourEncoder(tmp_path)


@pytest.fixture
def collection(tmp_path, encoder):
    with Collection.open(tmp_path / "index", model=encoder) as photos:
        yield photos


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"
