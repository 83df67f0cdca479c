"""Reads a text file that the config names."""

from pathlib import Path


class UnfitFileError(Exception):
    def __init__(self, problem: str, reason: str | None = None) -> None:
        self.problem = problem
        """The last part of a phrase's code."""
        self.reason = reason


def read_text_file(path: Path, most_bytes: int) -> str:
    try:
        if not path.is_file():
            raise UnfitFileError("missing")
        if path.stat().st_size > most_bytes:
            raise UnfitFileError("too_large")
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise UnfitFileError("not_utf8") from None
    except OSError as error:
        raise UnfitFileError("unreadable", error.strerror) from None
    if "\0" in text:  # UTF-16 without its mark
        raise UnfitFileError("not_utf8")
    if not text:
        raise UnfitFileError("empty")
    return text
