"""Where Codex keeps its rollouts."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

ROLLOUT = "rollout-*.jsonl"
MOST_FILES = 200


def home_of(variables: Mapping[str, str]) -> Path:
    return Path(variables.get("CODEX_HOME") or Path(variables.get("HOME") or Path.home(), ".codex"))


def rollouts(home: Path) -> Iterator[Path]:
    """Those that were begun last come first."""
    months = sorted(home.glob("sessions/*/*"), reverse=True)
    return islice((file for month in months for file in sorted(month.glob(f"*/{ROLLOUT}"), reverse=True)), MOST_FILES)
