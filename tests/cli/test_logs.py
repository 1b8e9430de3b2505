import logging

import pytest

from pdfvision_gui.cli.main import main
from pdfvision_gui.services.diagnostics import diagnostics
from pdfvision_gui.store.logs import log_path, start_logging


@pytest.fixture(autouse=True)
def own_log(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    yield
    start_logging()


def test_a_quiet_run_writes_no_log(memo):
    assert main([str(memo), "--search", "net", "--matches-only"]) == 0
    assert not log_path().exists()


def test_a_verbose_run_logs_its_steps_but_no_text_and_no_password(memo, tmp_path, capsys):
    (claims := tmp_path / "claims.csv").write_text("quote\nNet sales are stated in euros\n")
    flags = "--pdf", str(memo), "--password", "hunter2", "--no-cache", "--verbose"

    assert main(["check", str(claims), *flags]) == 0

    logged = log_path().read_text("utf-8")
    assert logged and logged == capsys.readouterr().err
    assert "euros" not in logged and "hunter2" not in logged


def test_a_fault_is_logged_with_its_place_but_not_its_message(tmp_path):
    start_logging()
    words = " ".join(["from", "a", "document"])
    try:
        raise KeyError(words)
    except KeyError:
        logging.getLogger("pdfvision_gui.services").exception("It failed")

    report = diagnostics()

    assert "It failed" in report and "test_logs.py" in report and "KeyError" in report
    assert words not in report and str(tmp_path) not in report
