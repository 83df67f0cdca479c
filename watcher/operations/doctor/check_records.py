"""Whether each agent's screen agrees with its own records."""

import time
from collections.abc import Iterator

from watcher.common.text import count
from watcher.observe import disagreements
from watcher.operations.findings import Finding, ok, warning
from watcher.operations.panes import PaneReading
from watcher.policy.inputs import Obstacle
from watcher.wording import in_english

_LONG = 10  # seconds; each of the two can be a moment ahead of the other


def records(looks: list[PaneReading]) -> Iterator[Finding]:
    agreeing = 0
    for look in looks:
        if not (look.conversation and look.conversation.status) or look.observation.obstacle is Obstacle.HOSTED:
            continue
        found = disagreements.between(look.observation.on_screen, look.conversation)
        if found is None or time.time() - found.since < _LONG:
            agreeing += 1
            continue
        pane = look.pane
        yield warning(
            f"{look.agent} in {pane.session} ({pane.id}): {in_english(found.text)}; upgrade panesitter, or report it "
            f"with the file from `panesitter explain {pane.id} --save screen.ansi`"
        )
    if agreeing:
        yield ok(f"screen and records agree for {count(agreeing, 'agent')}")
