"""The set-up and desktop scripts, with stand-ins for the system's package tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).resolve().parents[2] / "packaging"
ENTRY = "applications/app.pdfvision.Viewer.desktop"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these scripts are for Linux")


@pytest.fixture
def get_packages(tmp_path):
    def run(*packages, apt_status=0):
        stand_ins = {
            "dpkg-query": "echo 'installed libold-t64 libold (= 1)'; echo 'config-files removed'",
            "apt-get": f'echo "apt-get $*" >&2; exit {apt_status}',
            "sudo": 'exec "$@"',
            "python3": "exit 0",
        }
        for name, script in stand_ins.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        script = 'source "$0"; get_packages "$@"'
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script, PACKAGING / "setup.sh", *packages],
            env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )

    return run


def test_missing_packages_are_named_before_they_are_installed(get_packages):
    said, update, install = get_packages("libold", "removed", "absent").stderr.splitlines()

    assert said.endswith("Installing system packages with apt-get: removed absent")
    assert update.startswith("apt-get update")
    assert install.startswith("apt-get install") and install.endswith("=300 removed absent")


def test_the_system_is_left_alone_when_nothing_is_missing(get_packages):
    done = get_packages("libold")

    assert (done.returncode, done.stderr) == (0, "")


def test_a_failed_install_gives_the_command_to_run_as_root(get_packages):
    done = get_packages("absent", apt_status=100)

    assert done.returncode == 1
    assert done.stderr.endswith("apt-get install absent\n")


def test_the_app_joins_the_desktop_and_leaves_it_without_touching_others(tmp_path):
    app, local = tmp_path / "my apps", tmp_path / ".local"
    shutil.copytree(PACKAGING / "linux", app / "share")
    script = shutil.copy(PACKAGING / "linux" / "add-to-desktop", app)
    (local / "bin").mkdir(parents=True)
    (local / "bin" / "pdfvision").write_text("another program")
    options = {"env": {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}, "check": True}

    subprocess.run([script], **options)
    assert f'Exec="{app}/pdfvision-gui" %f\n' in (local / "share" / ENTRY).read_text()
    assert (local / "bin" / "pdfvision-gui").readlink() == app / "pdfvision-gui"

    subprocess.run([script, "--remove"], **options)
    assert not (local / "share" / ENTRY).exists()
    assert [path for path in local.rglob("*") if path.is_symlink()] == []
    assert (local / "bin" / "pdfvision").read_text() == "another program"
