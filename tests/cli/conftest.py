import json
from typing import NamedTuple

import jsonschema
import pytest

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.resources import resource_path
from tests.pdfs import text_pdf


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def schema():
    rules = json.loads(resource_path("report.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(rules)
    return jsonschema.Draft202012Validator(rules)


@pytest.fixture
def run(capsys):
    return lambda *words: Run(main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def report(run, schema):
    """Run with --json. Every report is checked against the schema."""

    def parsed(*words):
        status, out, err = run(*words, "--json")
        assert status == 0, err
        schema.validate(json.loads(out))
        return json.loads(out)

    return parsed


@pytest.fixture(scope="session")
def memo(tmp_path_factory):
    return text_pdf(
        tmp_path_factory.mktemp("memo") / "memo.pdf",
        [(72, 100, "Net sales rose, and net debt fell."), (72, 200, "Margins moved -5% -- twice.")],
        [],
        [(72, 100, "Net sales are stated in euros.")],
    )
