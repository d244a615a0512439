import json
import os
import subprocess
import sys

import pytest
from tiny_model import write_tiny_model


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("model") / "tiny")


class CommandLine:
    def __init__(self, **environment):
        self.environment = os.environ | {name: str(value) for name, value in environment.items()}

    def start(self, *arguments):
        command = [sys.executable, "-m", "pictopic", *map(str, arguments)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=self.environment, stdout=pipe, stderr=pipe)

    def __call__(self, *arguments, status=0):
        """Standard output, or standard error where a failure is expected."""
        process = self.start(*arguments)
        output, errors = map(os.fsdecode, process.communicate())
        assert process.returncode == status, errors
        assert "Traceback" not in errors
        return errors if status else output

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").splitlines()]


@pytest.fixture
def pictopic(tmp_path, tiny_model):
    return CommandLine(
        PICTOPIC_INDEX=tmp_path / "index", PICTOPIC_CACHE=tiny_model.parent / "cache"
    )


@pytest.fixture
def real_pictopic(tmp_path):
    return CommandLine(PICTOPIC_INDEX=tmp_path / "index")
