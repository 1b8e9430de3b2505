"""Print reports in the chosen format."""

import os
import sys
from collections.abc import Iterable, Iterator

from msgspec import to_builtins

from pdfvision_gui.formats.json_text import to_json
from pdfvision_gui.formats.reports.model import Report


def print_report(report: Report, format_name: str) -> None:
    sys.stdout.write(_encoded(report, format_name))


def print_json(report: object) -> None:
    print_result(to_json(report))


def print_result(text: str) -> None:
    """A reader that stops early, such as `head`, must not turn a failed check into a success."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        discard_stdout()


def discard_stdout() -> None:
    """Python flushes stdout as it exits, and would print the same failure as a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_reports(reports: Iterable[Report], format_name: str) -> None:
    """Each report as soon as it is ready, where the format allows that."""
    for text in _joined(reports, format_name):
        sys.stdout.write(text)
        sys.stdout.flush()


def _joined(reports: Iterable[Report], format_name: str) -> Iterator[str]:
    if format_name == "json":
        yield from (to_json(report, one_line=True) for report in reports)
    elif format_name == "toon":
        yield _toon(list(reports))  # TOON states a list's length first.
    else:
        first, between, last = (
            ("<documents>\n", "", "</documents>\n") if format_name == "xml" else ("", "\n", "")
        )
        for index, report in enumerate(reports):
            yield (between if index else first) + _encoded(report, format_name)
        yield last


def _encoded(report: Report, format_name: str) -> str:
    if format_name == "json":
        return to_json(report)
    if format_name == "toon":
        return _toon(report)
    if format_name == "xml":
        from pdfvision_gui.formats.reports.xml import to_xml

        return to_xml(report)
    from pdfvision_gui.formats.reports.markdown import to_markdown

    return to_markdown(report)


def _toon(value: object) -> str:
    import toon_format

    return toon_format.dumps(to_builtins(value)) + "\n"
