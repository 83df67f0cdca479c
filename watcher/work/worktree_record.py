"""A worktree, as runs and cards store it. Reading those needs none of the code that calls git."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Worktree:
    repository: str
    path: str
    branch: str
    """Empty if it is on none."""
    base: str
    """The commit that it started from."""
    subfolder: str = ""
    """Where in the repository the agent and the gates run."""
