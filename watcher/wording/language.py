"""The language that this process speaks, and its gettext catalogue. English needs none, and imports nothing."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from watcher.common import paths
from watcher.wording.table import Entry

if TYPE_CHECKING:
    from gettext import GNUTranslations

Language = Literal["en", "zh", "ru", "de", "fr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
ENGLISH: Language = "en"

_chosen: Language = ENGLISH
_for_now: ContextVar[Language | None] = ContextVar("language", default=None)


def speak(language: Language) -> None:
    """From now on, in every task and thread."""
    global _chosen
    _chosen = language


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    earlier = _for_now.set(language)
    try:
        yield
    finally:
        _for_now.reset(earlier)


def spoken() -> Language:
    return _for_now.get() or _chosen


def forms(entry: Entry) -> tuple[str, ...]:
    """A message's ids in a catalogue. One that holds a count has a plural there, even if English needs none."""
    if isinstance(entry, str):
        return (entry, entry) if "{n}" in entry or "{n:" in entry else (entry,)
    return entry


def template(code: str, entry: Entry, n: object = None) -> str:
    """The entry in the language spoken, and in the form that `n` calls for."""
    if (language := spoken()) == ENGLISH:
        return entry if isinstance(entry, str) else entry[n != 1]
    singular, *plural = forms(entry)
    if not plural:
        return _translations(language).pgettext(code, singular)
    return _translations(language).npgettext(
        code, singular, plural[0], abs(int(n)) if isinstance(n, int | float) else 5
    )


def catalogue_file(language: Language) -> Path:
    return Path(__file__).with_name("catalogues") / f"{language}.po"


@cache
def _translations(language: Language) -> "GNUTranslations":
    """Compiled when first needed, so that a mended catalogue needs no build. That is too slow to do at each start."""
    from gettext import GNUTranslations
    from zlib import crc32

    source = catalogue_file(language).read_bytes()
    compiled = paths.state_folder() / f"{language}-{crc32(source):08x}.mo"
    with suppress(Exception), compiled.open("rb") as file:  # it is missing, or was cut short
        return GNUTranslations(file)
    from watcher.wording.compiling import compile_catalogue

    made = compile_catalogue(source)
    with suppress(OSError):
        for older in paths.private_folder(compiled.parent).glob(f"{language}-*.mo"):
            older.unlink()
        compiled.write_bytes(made)
    return GNUTranslations(io.BytesIO(made))
