"""Run the benchmarks and print the table of docs/performance.md."""

import argparse
import compileall
import importlib
import os
import pkgutil
import platform
import sys
import tempfile
import time
import traceback
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import BENCHMARKS, Bench, Row, cpu_time

_ROOT = Path(__file__).resolve().parent.parent
_FILING = _ROOT.parent / "shared/corpus/3m-10k-2018.pdf"
_FILINGS = _ROOT.parent / "shared/filings"
_OTHERS = (
    "ADOBE_2022_10K",
    "AMCOR_2023_10K",
    "CORNING_2021_10K",
    "GENERALMILLS_2020_10K",
    "JPMORGAN_2022Q2_10Q",
)


def main() -> int:
    modules = [module.name for module in pkgutil.iter_modules([str(_ROOT / "benchmarks")])]
    for name in modules:
        if not name.startswith("_"):
            importlib.import_module(f"benchmarks.{name}")
    flags = _parse_flags()
    # An installed package has its bytecode, as the baseline's PyMuPDF does.
    for checkout in filter(None, (_ROOT, flags.earlier)):
        compileall.compile_dir(checkout / "pdfvision_gui", quiet=1)
    clock = cpu_time if flags.cpu else time.perf_counter
    all_hold = True
    with tempfile.TemporaryDirectory(prefix="pdfvision-benchmarks-") as folder:
        bench = Bench(
            flags.pdf.resolve(), Path(folder), flags.repeats, flags.others, flags.earlier, clock
        )
        print(f"{_machine()}\n")
        print("| Work | Measured | Target | Holds | Detail |\n|---|---|---|---|---|", flush=True)
        for name in flags.chosen:
            bench.begin()
            try:
                for row in BENCHMARKS[name](bench):
                    print(_line(row), flush=True)
                    all_hold &= row.holds
            except Exception:
                traceback.print_exc()
                print(f"| `{name}` | failed | | **no** | |", flush=True)
                all_hold = False
    return 0 if all_hold else 1


def _parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=f"{__doc__} The status is 1 if a target is missed.",
        epilog=f"names: {', '.join(BENCHMARKS)}",
    )
    parser.add_argument("names", nargs="*", help="run only those whose name starts with these")
    parser.add_argument("--pdf", type=Path, default=_FILING, help="3M's Form 10-K for 2018")
    others = [path for name in _OTHERS if (path := _FILINGS / f"{name}.pdf").is_file()]
    parser.add_argument(
        "--others", type=Path, nargs="*", default=others, help="annual reports from other programs"
    )
    parser.add_argument(
        "--earlier", type=lambda path: Path(path).resolve(), help="a checkout to compare with"
    )
    parser.add_argument(
        "--cpu", action="store_true", help="time commands by CPU: for a busy machine"
    )
    parser.add_argument("--repeats", type=int, default=5, help="runs of each short command")
    flags = parser.parse_args()
    flags.chosen = [name for name in BENCHMARKS if name.startswith(tuple(flags.names) or "")]
    for start in flags.names:
        if not any(name.startswith(start) for name in BENCHMARKS):
            parser.error(f"no benchmark's name starts with {start}; see --help")
    if not flags.pdf.is_file():
        parser.error(f"{flags.pdf} is missing; give the filing with --pdf")
    return flags


def _machine() -> str:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return (
        f"{platform.system()} on {platform.machine()}, {cores} cores, "
        f"Python {platform.python_version()}, PyMuPDF {version('pymupdf')}."
    )


def _line(row: Row) -> str:
    unit = row.unit if row.unit in "×%" else f" {row.unit}"
    digits = 0 if row.value >= 20 else 2 if row.value >= 0.1 else 3
    limits = (("≤", row.at_most), ("≥", row.at_least))
    target = ", ".join(f"{sign} {limit:g}{unit}" for sign, limit in limits if limit is not None)
    holds = target and ("yes" if row.holds else "**no**")
    return f"| {row.work} | {row.value:,.{digits}f}{unit} | {target} | {holds} | {row.note} |"


if __name__ == "__main__":
    sys.exit(main())
