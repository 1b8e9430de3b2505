"""However a worker or its parent ends, no process and no temporary file stays behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.engine.tasks import eventually, has_ended, run_a_program

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals and permissions")
ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-c", "from pdfvision_gui.cli.main import main; exit(main())"]


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def program_of(worker):
    """The program that a worker waits for, once it has started."""
    running = psutil.Process(worker).children
    return eventually(lambda: [p for p in running(recursive=True) if "sleep" in str(p.cmdline())])[
        0
    ]


def test_a_finished_task_leaves_no_file(pool, temporary):
    path = Path(pool.submit(partial(run_a_program, 0)).result())

    assert path.parent.parent == temporary
    assert list(temporary.iterdir()) == []


@posix_only
def test_only_its_user_can_enter_a_workers_folder(pool, temporary):
    pool.submit(partial(run_a_program, 600))

    [folder] = eventually(lambda: list(temporary.glob("pdfvision-*")))

    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("ending", ["abort", "close"])
def test_a_killed_worker_takes_its_program_and_files_along(pool, temporary, ending):
    worker = pool.submit(os.getpid).result()
    future = pool.submit(partial(run_a_program, 600))
    program = program_of(worker)

    pool.abort(future) if ending == "abort" else pool.close()

    with pytest.raises(CancelledError):
        future.result()
    assert list(temporary.iterdir()) == []
    assert eventually(lambda: has_ended(program))


@pytest.mark.parametrize("fork", [False, True])
@pytest.mark.parametrize("task", ["time.sleep", "tasks.run_a_program"])
def test_a_killed_parent_takes_everything_along(temporary, task, fork):
    script = f"""
import functools, os, time
from pdfvision_gui.workers.pool import WorkerPool
from tests.engine import tasks
pool = WorkerPool(1, fork={fork})
worker = pool.submit(os.getpid).result()
future = pool.submit(functools.partial({task}, 600))
tasks.eventually(future.running)
print(worker, flush=True)
future.result()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as top:
        worker = int(top.stdout.readline())
        family = [psutil.Process(worker), *([program_of(worker)] if "program" in task else [])]
        top.kill()

    assert eventually(lambda: all(map(has_ended, family)))
    assert list(temporary.iterdir()) == []


def test_a_folder_that_nobody_lived_to_remove_goes_with_the_next_task(pool, temporary):
    old, in_use = temporary / "pdfvision-worker-a-1", temporary / "pdfvision-worker-b-2"
    for folder in (old, in_use):
        folder.mkdir()
        (folder / "page.png").touch()
    os.utime(old, (0, 0))

    pool.submit(partial(run_a_program, 0)).result()

    assert list(temporary.iterdir()) == [in_use]


@posix_only
@pytest.mark.parametrize("files", [1, 400])
def test_an_interrupted_command_ends_quietly_with_its_workers(long_pdf, tmp_path, files):
    paths = [tmp_path / f"{number}.pdf" for number in range(files)]
    for path in paths:
        path.symlink_to(long_pdf)
    slow = ["--search", "e", "--render", "--render-scale", "8", "--render-output", tmp_path / "out"]
    with subprocess.Popen(
        [*COMMAND, *paths, *slow],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        # A shell starts background jobs with this signal ignored.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert eventually(lambda: any(tmp_path.glob("out/**/*.png")))
        workers = psutil.Process(command.pid).children()
        command.send_signal(signal.SIGINT)

        assert (command.stderr.read(), command.wait()) == (b"", 130)
    assert workers and all(map(has_ended, workers))
    assert not any(tmp_path.glob("out/**/*.png"))
