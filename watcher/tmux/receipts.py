"""What tmux itself remembers of our last write to a pane.

It is set in the same server step as the write, so it tells how far a move got even if the watcher died in the middle.
"""

import time
from dataclasses import dataclass
from enum import StrEnum

from watcher.policy.inputs import Outcome
from watcher.tmux.client import NoServerError, Tmux
from watcher.tmux.panes import SERVER_FORMAT

_RECEIPT, _FENCE = "@panesitter-wrote", "@panesitter-fence"
FENCE = f"0#{{{_FENCE}}}"
"""For the guard. It changes when a receipt is read, so that no write that was under way lands after that."""


class Wrote(StrEnum):
    TEXT = "text"
    KEY = "key"


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    paste_number: int | None = None


def record(pane_id: str, move_id: str, wrote: Wrote, paste_number: int | None = None) -> list[str]:
    """The tmux command that leaves a receipt."""
    number = "" if paste_number is None else paste_number
    return ["set-option", "-p", "-t", pane_id, _RECEIPT, f"{move_id}/{wrote}/{number}"]


async def read(tmux: Tmux, server: str, pane_id: str, move_id: str) -> Receipt | None:
    """What became of a move. None if its pane has gone, and the receipt with it."""
    try:
        result = await tmux.run(
            ["set-option", "-p", "-t", pane_id, _FENCE, str(time.time_ns())],
            ["display-message", "-p", "-t", pane_id, f"{SERVER_FORMAT} #{{pane_id}} #{{{_RECEIPT}}}"],
        )
    except NoServerError:
        return None
    place = f"{server} {pane_id} "
    if result.error or not result.output.startswith(place):
        return None
    if not result.output.startswith(f"{place}{move_id}/"):
        return Receipt(Outcome.REFUSED)
    wrote, number = result.output.strip().split("/")[-2:]
    return Receipt(Outcome.STRANDED if wrote == Wrote.TEXT else Outcome.UNSURE, int(number) if number else None)
