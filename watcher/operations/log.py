"""Reading this machine's log."""

import json
from datetime import datetime

from watcher.common import paths

_END = 40_000


def end() -> bytes:
    """Its last whole lines. Empty if there is no log."""
    try:
        with paths.log_file().open("rb") as file:
            file.seek(start := max(file.seek(0, 2) - _END, 0))
            last = file.read()
    except FileNotFoundError:
        return b""
    return last.partition(b"\n")[2] if start else last


def readable(line: bytes) -> str:
    try:
        entry = json.loads(line)
        at = datetime.fromisoformat(entry.pop("timestamp")).astimezone()
        text = f"{at:%Y-%m-%d %H:%M:%S} [{entry.pop('level')}] {entry.pop('event')}"
        trace = entry.pop("exception", "")
        return text + "".join(f" {key}={value!r}" for key, value in entry.items()) + (trace and f"\n{trace}")
    except (ValueError, LookupError, AttributeError, TypeError):  # cut short by a full disk
        return line.decode(errors="replace").rstrip()
