"""An agent's screen, fitted into a smaller space."""

import re

from textual.content import Content

from watcher.common.screen_styles import StyledText, styled_rows

_RULE = re.compile(r"\s*[─━═╌▔▁╭╮╰╯▀▄]{8,}.{0,60}?[─━═╌▔▁╭╮╰╯▀▄]\s*")
_MARKS = {"bold": "bold", "dim": "dim", "italic": "italic", "underline": "underline", "struck": "strike"}


def parsed(masked: str) -> list[Content]:
    """Its rows. A run of blank ones becomes one, since a fullscreen agent leaves many between its words and its box."""
    rows = [Content.assemble(*map(_styled, row)).rstrip() for row in styled_rows(masked)]
    return [row for row, above in zip(rows, [Content(), *rows], strict=False) if row or above]


def _styled(run: StyledText) -> tuple[str, str]:
    text, pen = run
    marks = (_MARKS.get(mark) for mark in pen.get("marks", "").split())
    paper = f"on {pen['paper']}" if "paper" in pen else ""
    return text.expandtabs(), " ".join(filter(None, (*marks, pen.get("ink"), paper)))


def fitted(rows: list[Content], width: int, *, in_colour: bool) -> Content:
    """Rules are cut. Words are left to wrap, so that no part of a command is hidden."""
    cut = (row.truncate(width) if _RULE.fullmatch(row.plain) else row for row in rows)
    whole = Content("\n").join(cut)
    return whole if in_colour else Content(whole.plain)
