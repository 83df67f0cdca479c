"""Which text may be typed, and in what form. An agent takes some text as more than a prompt."""

import re
import unicodedata
from collections.abc import Collection

from detectors import Reading
from detectors.patterns import lazy_regex
from detectors.screen import plain_text
from detectors.text import squeeze
from watcher.common.phrases import Phrase, phrase

MAX_LENGTH = 20_000
_EXIT_WORDS = {"exit", "quit", ":q", ":q!", ":wq", ":wq!"}
_JOINERS = "\u200c\u200d"
# Agents read `@name` as a file to attach, with no dialog. In `a@b.c` it is an address.
_MENTION_MARK = lazy_regex(r"(?<![A-Za-z0-9_.+-])@")
_FILE_MENTION = lazy_regex(rf"{_MENTION_MARK.pattern}\S+")
_IMAGE_PATH = lazy_regex(r"\.(?:png|jpe?g|gif|webp|bmp)['\"]?$", re.IGNORECASE)
_OPEN_ENDING = lazy_regex(r"(?:\\|(?<!\S)[:@/$#]\S*)\Z")
# What Python makes of an argument's bytes in another encoding.
_UNDECODED = lazy_regex("[\ud800-\udfff]")
# What programs print for a terminal: colours, links, titles, and the overstriking of `man`.
_STYLING = lazy_regex(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x1b\x07\n]*(?:\x07|\x1b\\)|[P_][^\x1b]*\x1b\\|[()][0-9AB]|[78=>M])"
    r"|\x9b[0-9;]+m|_\x08|(.)\x08(?=\1)"
)
_MAY_FOLD, _FOLDS = 500, 1000
_PROMPT_MARK = lazy_regex(r"^ ?[❯›>]", re.MULTILINE)
_ECHO_START, _ECHO_END = 40, 200


class UnfitTextError(Exception):
    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


def clean(text: str) -> str:
    """Drop colours, what a terminal would take as keys, and what an agent would hide. May raise UnfitTextError."""
    if _UNDECODED.search(text):
        raise UnfitTextError(phrase("unfit.not_utf8"))
    text = "\n".join(_STYLING.sub("", text).splitlines()).replace("\t", "    ")
    kept = (c for c in text if c == "\n" or c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf"))
    return re.sub(rf"\A[\s{_JOINERS}]+", "", unicodedata.normalize("NFC", "".join(kept))).rstrip()


def vet(text: str, commands: Collection[str], *, mentions: bool = False) -> str:
    """The cleaned text, or UnfitTextError if it would do more than prompt. Only the slash `commands` may pass."""
    if len(text) > MAX_LENGTH:
        raise UnfitTextError(phrase("unfit.too_long", length=len(text), most=MAX_LENGTH))
    text = clean(text)
    if not text:
        raise UnfitTextError(phrase("unfit.empty"))
    if text.startswith("!"):
        raise UnfitTextError(phrase("unfit.shell"))
    if text.startswith("/") and text.split()[0] not in commands:
        raise UnfitTextError(phrase("unfit.command", allowed=", ".join(commands) or phrase("none")))
    if text.lower() in _EXIT_WORDS:
        raise UnfitTextError(phrase("unfit.quits", text=text))
    if not mentions and (mention := _FILE_MENTION.search(text)):
        raise UnfitTextError(phrase("unfit.mention", mention=mention[0][:40]))
    return text


def without_mentions(text: str) -> str:
    """For someone else's words inside a prompt of ours. Cleaned first, since a hidden mark could split a mention."""
    return _MENTION_MARK.sub("(at)", clean(text))


def as_pasted(text: str) -> str:
    """The closing space stops Enter from completing a word or adding a line; the dot, from attaching an image."""
    if _IMAGE_PATH.search(text) and "/" in text:
        return f"{text} . "
    # Agents trim that space from the box, but keep it in a paste that they fold into a chip.
    return text if len(text) > _FOLDS or (may_fold(text) and not _OPEN_ENDING.search(text)) else f"{text} "


def may_fold(text: str) -> bool:
    return "\n" in text or len(text) > _MAY_FOLD


def surely_folds(text: str) -> bool:
    return len(text) > _FOLDS or text.count("\n") > 3


def is_provably_ours(reading: Reading, pasted: str, paste_number: int | None) -> bool:
    """For a box that seems to hold `pasted`: it shows our very words, or the very chip that we saw them become."""
    if reading.paste_number is not None:
        return reading.paste_number == paste_number
    return squeeze(pasted).endswith(squeeze(reading.draft))


def times_echoed(capture: str, reading: Reading, text: str) -> int:
    """How often the conversation on screen shows this text as a prompt. Of a long one, only the end may be in view."""
    screen = plain_text(capture)
    above_box = screen.rpartition(f"\n{reading.box_row.rstrip(' ')}")[0] if reading.box_row.strip() else screen
    conversation = squeeze(_PROMPT_MARK.sub("\0", above_box))
    start, end = squeeze(text[:_ECHO_START]), squeeze(text)[-_ECHO_END:]
    return max(conversation.count(f"\0{start}"), conversation.count(end) if len(end) == _ECHO_END else 0)
