"""What the source imports is declared, and not merely brought along by another library."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = [
    Requirement(line)
    for line in [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"]]
]


def imported_modules():
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_imported_library_is_declared():
    names = {canonicalize_name(requirement.name) for requirement in DECLARED}
    provided = {
        module
        for module, distributions in packages_distributions().items()
        if names.intersection(map(canonicalize_name, distributions))
    }
    imported = {module.partition(".")[0] for module in imported_modules()}
    assert imported - provided - sys.stdlib_module_names == {"pictopic"}


def test_every_dependency_has_a_lower_bound():
    unbounded = [each.name for each in DECLARED if ">=" not in str(each.specifier)]
    assert unbounded == []
