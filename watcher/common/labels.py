"""Short texts that say which agent is meant, and where."""

import os
import platform
from functools import lru_cache
from pathlib import Path

from detectors.patterns import lazy_regex
from detectors.screen import plain_text
from watcher.common.privacy import mask
from watcher.common.text import shorten

THIS_MACHINE = "local"
"""In `HOST/AGENT`."""
# With the controls go the marks that cannot be seen, or that reorder text.
_UNSEEN = lazy_regex("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]")


@lru_cache(maxsize=2048)
def label(text: str, longest: int = 80) -> str:
    """Someone else's text as one masked line, which can be stored, sent and typed back."""
    words = _UNSEEN.sub(" ", plain_text(text[:1000])).split()
    return mask(" ".join(words))[:longest].rstrip()


def first_line(text: str) -> str:
    """Masked together with the next lines, since a password's label may be on another."""
    line = next(filter(str.strip, mask(text[:2000]).splitlines()), "")
    return shorten(_UNSEEN.sub(" ", plain_text(line)), 120)


def with_session(name: str, session: str) -> str:
    return name if session in ("", name, name.partition("/")[2]) else f"{name} ({session})"


def whereabouts(folder: str, branch: str, topic: str) -> str:
    line = " · ".join(filter(None, (from_home(folder), branch, topic)))
    return "" if line == "~" else line  # alone on a row, that looks like a stray character


def from_home(folder: str) -> str:
    path = Path(folder)
    return str("~" / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else folder


def is_in_home(real_folder: str, name: str) -> bool:
    """Whether it is the one of that name there. Either of them may be a link."""
    return real_folder == os.path.realpath(Path.home() / name)


def host_name() -> str:
    return platform.node().partition(".")[0]
