import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = [ROOT / folder for folder in PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
VERSIONED_BY_DATE = {"regex", "tzdata"}


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_library_that_the_wheel_imports_is_declared():
    files = [file for package in PACKAGES for file in package.rglob("*.py")]
    imported = {module.partition(".")[0] for file in files for module in imported_modules(file)}
    libraries = imported - sys.stdlib_module_names - {package.name for package in PACKAGES}
    declared = {canonicalize_name(Requirement(line).name) for line in PYPROJECT["project"]["dependencies"]}
    providers = packages_distributions()
    assert "torch" in libraries
    assert not [name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(name, [])))]


def test_every_requirement_has_a_lower_bound_and_a_cap():
    lists = [
        PYPROJECT["project"]["dependencies"],
        PYPROJECT["build-system"]["requires"],
        *PYPROJECT["dependency-groups"].values(),
    ]
    for requirement in (Requirement(line) for lines in lists for line in lines if isinstance(line, str)):
        operators = {specifier.operator for specifier in requirement.specifier}
        allowed = [{">="}] if requirement.name in VERSIONED_BY_DATE else [{">=", "<"}, {"=="}]
        assert operators in allowed, requirement
