"""Compiles a catalogue that a user may have mended. A message that they broke is left out, and so shows in English."""

import io
from contextlib import redirect_stdout, suppress
from string import Formatter

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


def compile_catalogue(source: bytes) -> bytes:
    # Babel prints what it cannot parse, and that must not end up in a command's output.
    with suppress(Exception), redirect_stdout(io.StringIO()):
        catalogue = read_po(io.StringIO(source.decode("utf-8-sig"), newline=None))
        for message in catalogue:
            if message.id and not _keeps_its_placeholders(message):
                message.flags.add("fuzzy")
        return _compiled(catalogue)
    return _compiled(Catalog())


def _compiled(catalogue: Catalog) -> bytes:
    write_mo(made := io.BytesIO(), catalogue)
    return made.getvalue()


def _keeps_its_placeholders(message: Message) -> bool:
    try:
        english = _placeholders(message.id)
        return all(each in english for each in _placeholders(message.string or ""))
    except ValueError:
        return False


def _placeholders(forms: str | tuple[str, ...] | list[str]) -> list[set[tuple[str | None, ...]]]:
    """Those of each plural form."""
    return [
        {field[1:] for field in Formatter().parse(form) if field[1] is not None}
        for form in ([forms] if isinstance(forms, str) else forms)
    ]
