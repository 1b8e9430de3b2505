"""pyproject.toml names every library that is imported, and no library that is not."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OURS = {"benchmarks", "fixtures", "pdfvision_gui", "tests"}


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def declared(*extras):
    lists = [PROJECT["dependencies"], *(PROJECT["optional-dependencies"][e] for e in extras)]
    return {canonical(requirement) for each in lists for requirement in each}


def imported(files):
    modules = set()
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - OURS


@pytest.fixture(scope="module")
def providers():
    known = packages_distributions()
    return lambda module: set(map(canonical, known.get(module, ())))


def test_the_package_declares_just_what_it_imports(providers):
    files = set(ROOT.glob("pdfvision_gui/**/*.py"))
    server = set(ROOT.glob("pdfvision_gui/mcp/**/*.py"))
    always, for_server = imported(files - server), imported(server)

    assert [module for module in always if not providers(module) & declared()] == []
    assert [module for module in for_server if not providers(module) & declared("mcp")] == []
    assert declared("mcp") - set().union(*map(providers, always | for_server)) == set()


def test_the_tests_declare_what_they_import(providers):
    modules = imported([*ROOT.glob("tests/**/*.py"), *ROOT.glob("fixtures/*.py")])

    assert [module for module in modules if not providers(module) & declared("mcp", "dev")] == []
