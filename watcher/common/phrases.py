"""What to say, as a code with parameters. It can be compared, stored and sent; `watcher/wording/` has the words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

JOINED = "joined"


@dataclass(frozen=True)
class Phrase:
    code: str
    params: "dict[str, Text | tuple[Text, ...] | bool | int | float | None]" = field(default_factory=dict)


Text = str | Phrase
"""A plain string is shown as it is: it holds an agent's, a user's or another program's words."""


def phrase(code: str, /, **params: Any) -> Phrase:
    return Phrase(code, params)


def joined(separator: str, *parts: Text | None) -> Text:
    """Whole sentences or clauses, one after another. Empty ones are left out."""
    kept = tuple(part for part in parts if part)
    if len(kept) > 1:
        return Phrase(JOINED, {"separator": separator, "parts": kept})
    return kept[0] if kept else ""


def scrubbed(text: Text, scrub: Callable[[str], str]) -> Text:
    """With every string in it passed through `scrub`, which takes secrets out."""

    def clean(value: Any) -> Any:
        if isinstance(value, str):
            return scrub(value)
        if isinstance(value, Phrase):
            return Phrase(value.code, {name: clean(each) for name, each in value.params.items()})
        return tuple(map(clean, value)) if isinstance(value, tuple) else value

    cleaned: Text = clean(text)
    return cleaned
