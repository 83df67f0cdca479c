"""What differs between releases of tmux. A new client can drive an old server, so pass the server's version."""

import re

OLDEST = (3, 2, "a")


def parse_version(name: str) -> tuple[int, int, str] | None:
    """From `tmux -V` or `#{version}`, such as `3.6a` or `next-3.8`."""
    found = re.fullmatch(r"(?:tmux )?(?:next-)?(\d+)\.(\d+)([a-z]?).*", name.strip())
    return (int(found[1]), int(found[2]), found[3]) if found else None


def _at_least(name: str, release: tuple[int, int, str]) -> bool:
    """A build that has no number was made from the newest source."""
    return (parse_version(name) or release) >= release


def escapes_pastes(version: str) -> bool:
    """Whether a paste shows Escape as `^[`, and so on, unless it is given -S. Older releases reject that flag."""
    return _at_least(version, (3, 7, ""))


def keeps_dots_in_names(version: str) -> bool:
    return _at_least(version, (3, 7, "a"))
