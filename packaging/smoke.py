"""Use an installed copy as a newcomer would, from an empty folder: search, OCR, memo, window.

On Linux it opens the window on a screen of its own, and needs Xvfb and xdotool for that.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import docx

SAMPLE = Path(__file__).resolve().parent.parent / "resources" / "sample.pdf"
PATIENCE_SECONDS = 120
FILE = "Prüfung 報告.pdf"


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {what}")
    print(f"ok  {what}", flush=True)


@contextmanager
def running(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Installation:
    def __init__(self, programs: Path, folder: Path, *, standalone: bool) -> None:
        self.programs, self.folder = programs, folder
        shutil.copy(SAMPLE, folder / FILE)
        own = ("PDFVISION_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
        self.environment = {**os.environ, **{name: str(folder / name) for name in own}}
        if standalone:
            self.environment["PATH"] = str(folder)
            self.environment.pop("TESSDATA_PREFIX", None)

    def start(self, program: str, *arguments: str, **options: Any) -> Any:
        place = {"cwd": self.folder, "env": self.environment}
        return running(self.programs / program, *arguments, **place, **options)

    def report(self, *arguments: str) -> Any:
        with self.start("pdfvision", *arguments, "--json", stdout=subprocess.PIPE) as command:
            output, _ = command.communicate(timeout=PATIENCE_SECONDS)
        if command.returncode:
            raise SystemExit(f"Failed: pdfvision {' '.join(arguments)}")
        return json.loads(output)

    def has_crops(self, report: Any, folder: Path) -> bool:
        crops = [folder / match["image"] for match in report["matches"]]
        return bool(crops) and all(crop.read_bytes().startswith(b"\x89PNG") for crop in crops)


def try_command(copy: Installation) -> None:
    search = (FILE, "--matches-only", "--search")
    report = copy.report(*search, "free cash flow", "--render", "--render-output", "crops")
    expect(report["matches"][0]["context"] == "Free cash flow 391 336 336", "search")
    expect(report["pagesNeedingOcr"] == [3], "the scan is listed as unread")
    expect(copy.has_crops(report, copy.folder), "export")
    report = copy.report(*search, "gearbox", "--ocr")
    expect({match["source"] for match in report["matches"]} == {"ocr"}, "OCR")
    report = copy.report(FILE, "--pages", "2", "--layout")
    expect(report["pages"][0]["layout"]["tables"], "the layout model")
    # As Excel saves it on Windows, so that its encoding has to be detected.
    claims = (
        "claim,quote,figure\nDéfaut,No breach occurred during the year,\nNet sales,,$8.42 billion\n"
    )
    (copy.folder / "claims.csv").write_text(claims, "cp1252")
    report = copy.report("check", "claims.csv", "--pdf", FILE, "--pack", "pack")
    expect([check["status"] for check in report["checks"]] == ["confirmed"] * 2, "check")
    expect((copy.folder / "pack" / "claims.xlsx").exists(), "the evidence pack")
    expect(copy.report("verify", "pack", "--sources", ".")["ok"], "verify")


def try_memo(copy: Installation) -> None:
    memo = docx.Document()
    memo.add_paragraph("Net sales rose 12.4% in 2025. Capex was $1,577 million.")
    memo.save(str(copy.folder / "memo.docx"))
    report = copy.report("check", "memo.docx", "--pdf", FILE, "--pack", "workpaper")
    expect(report["summary"] == {"confirmed": 2}, "a Word memo")
    expect((copy.folder / "workpaper" / "memo-commented.docx").exists(), "its commented copy")
    expect(copy.report("foot", FILE, "--pages", "2")["checks"], "footing")
    question = ("--search-meaning", "--search", "What did they spend on plant?")
    expect(copy.report(FILE, "--matches-only", *question)["matches"], "search by meaning")


def try_mcp(copy: Installation) -> None:
    client = {"name": "smoke", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    find = {"name": "find_in_document", "arguments": {"filePath": FILE, "query": "Lenders"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with copy.start("pdfvision", "mcp", ".", **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": find},
        ):
            line = json.dumps({"jsonrpc": "2.0", **message}) + "\n"
            server.stdin.write(line.encode())
            server.stdin.flush()
            if "id" in message:
                answer = json.loads(server.stdout.readline())["result"]
    expect(json.loads(answer["content"][0]["text"])["matches"], "the MCP server")


def try_window(copy: Installation) -> None:
    arguments = ("--sample", "--search", "net sales", "--export-dir", "evidence")
    if sys.platform != "linux":
        with copy.start("pdfvision-gui", *arguments) as viewer:
            time.sleep(15)
            expect(viewer.poll() is None, "the window stays open")
        return
    report = copy.folder / "evidence" / "report.json"
    screen = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24")
    with running(*screen, stdout=subprocess.PIPE) as server:
        assert server.stdout
        display = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        copy.environment.update(display)
        focus = ("xdotool", "search", "--onlyvisible", "--name", "sample", "windowfocus")
        press = (*focus, "key", "--window", "0", "ctrl+shift+e")
        deadline = time.monotonic() + PATIENCE_SECONDS
        with copy.start("pdfvision-gui", *arguments) as viewer:
            while not report.exists() and viewer.poll() is None and time.monotonic() < deadline:
                subprocess.run(press, env={**os.environ, **display}, capture_output=True)
                time.sleep(2)
    expect(report.exists(), "the window opens the sample and exports")
    expect(copy.has_crops(json.loads(report.read_bytes()), report.parent), "the window's crops")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of pdfvision and pdfvision-gui")
    parser.add_argument("--standalone", action="store_true", help="run with nothing on the PATH")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Installation(options.programs.resolve(), Path(folder), standalone=options.standalone)
        try_command(copy)
        try_memo(copy)
        try_window(copy)
        if options.standalone:
            try_mcp(copy)


if __name__ == "__main__":
    main()
