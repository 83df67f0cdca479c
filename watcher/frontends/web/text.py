"""Text on its way to the page: no escapes, no controls and no secrets. The page never reads it as markup."""

import re

from detectors import sgr
from detectors.screen import plain_text
from watcher.common.privacy import redact, secret_spans
from watcher.frontends.web import styles

StyledText = tuple[str, dict[str, str]]

# With the controls go the marks that reorder text, which could make a command read as another.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", plain_text(text))


def cleaned(value: object) -> object:
    """The same data, with every string in it fit to send."""
    match value:
        case str():
            return redact(_printable(value))
        case dict():
            return {name: cleaned(item) for name, item in value.items()}
        case list() | tuple():
            return [cleaned(item) for item in value]
    return value


def styled_rows(capture: str) -> list[list[StyledText]]:
    """A capture as rows of styled runs, without the blank rows above and below."""
    first, *rest = sgr.SEQUENCE.split(capture)
    texts, applied = [_printable(first)], [sgr.Pen()]
    for codes, text in zip(rest[::2], rest[1::2], strict=True):
        texts.append(_printable(text))
        applied.append(sgr.apply(applied[-1], codes))
    # Masked as a whole, since a secret may change colour or row halfway.
    shown, start = _blot_out_secrets("".join(texts)), 0
    rows: list[list[StyledText]] = [[]]
    for text, pen in zip(texts, applied, strict=True):
        for number, piece in enumerate(shown[start : start + len(text)].split("\n")):
            if number:
                rows.append([])
            if piece:
                rows[-1].append((piece, styles.for_page(pen)))
        start += len(text)
    filled = [number for number, row in enumerate(rows) if any(text.strip() for text, _ in row)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _blot_out_secrets(text: str) -> str:
    """What `mask` would remove becomes dots, so that every other character keeps its place."""
    shown, position = [], 0
    for start, end in secret_spans(text):
        shown += [text[position:start], re.sub(r"[^\s│]", "•", text[start:end])]
        position = end
    return "".join(shown) + text[position:]
