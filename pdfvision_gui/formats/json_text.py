"""JSON as we write it."""

import json

from msgspec import to_builtins


def to_json(report: object, *, one_line: bool = False) -> str:
    text = json.dumps(to_builtins(report), ensure_ascii=False, indent=None if one_line else 2)
    # Half a surrogate pair, as in an undecodable file name, has no UTF-8 but has a JSON escape.
    text = text.encode(errors="backslashreplace").decode()
    # Some readers of lines would split at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"
