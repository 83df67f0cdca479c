"""What each `[ui] theme` looks like."""

from dataclasses import replace

from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

_DARK = Theme(
    "dark",
    primary="#6ca8ff",
    warning="#e8b04a",
    error="#f0616d",
    success="#5fc473",
    foreground="#d9dee6",
    background="#161a21",
    surface="#1d222b",
    panel="#252c38",
)
_LIGHT = Theme(
    "light",
    primary="#1f6feb",
    warning="#c77700",
    error="#e02b3a",
    success="#1a9441",
    foreground="#1f2430",
    background="#f7f8fa",
    surface="#ffffff",
    panel="#e4e8ef",
    dark=False,
)
_BORROWED = {
    "catppuccin": "catppuccin-mocha",
    "dracula": "dracula",
    "gruvbox": "gruvbox",
    "nord": "nord",
    "solarized": "solarized-light",
}
PLAIN = "plain"


def _coloured(name: str, theme: Theme) -> Theme:
    paper, ink, primary = (Color.parse(str(each)) for each in (theme.background, theme.foreground, theme.primary))
    mixed = {"quiet": (ink, 0.65 if theme.dark else 0.8), "line": (ink, 0.25), "chosen": (primary, 0.2)}
    ours = {name: paper.blend(*mix).hex for name, mix in mixed.items()}
    return replace(theme, name=name, variables=theme.variables | ours)


def _plain() -> Theme:
    """The terminal's own ink and paper."""
    base, own = BUILTIN_THEMES["ansi-dark"], "ansi_default"
    names = ["quiet", "line", "chosen", "text-primary", "text-success", "text-warning", "text-error", "text-muted"]
    names += ["scrollbar", "scrollbar-hover", "scrollbar-active", "scrollbar-background", "text-disabled"]
    variables = dict.fromkeys([*base.variables, *names], own) | {"input-cursor-text-style": "reverse"}
    return replace(
        base,
        name=PLAIN,
        primary=own,
        secondary=own,
        warning=own,
        error=own,
        success=own,
        accent=own,
        variables=variables,
    )


THEMES = [
    *(_coloured(theme.name, theme) for theme in (_DARK, _LIGHT)),
    *(_coloured(name, BUILTIN_THEMES[theirs]) for name, theirs in _BORROWED.items()),
    _plain(),
]
