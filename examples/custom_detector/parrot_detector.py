"""A detector for `parrot`, an imaginary agent whose screen looks like this:

parrot> fix the tests
[quota] used up, resets at 3pm
parrot>

Install it into panesitter's own environment, and it is found through the entry point in pyproject.toml.
"""

from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePath

from detectors import Blocker, Detector, LimitKind, Newest, Reading, State
from detectors.process import find_program
from detectors.resets import read_reset
from detectors.screen import plain_text

PROMPT = "parrot>"


def last_two_rows(capture: str) -> list[str]:
    rows = [row.rstrip() for row in plain_text(capture).splitlines() if row.strip()]
    return ["", "", *rows][-2:]


class ParrotDetector(Detector):
    name = "parrot"
    dialog_pattern = r"\[y/n\]$"

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return any(PurePath(path).name == "parrot" for path in find_program(argv, executable).paths)

    def read(self, capture: str, now: datetime) -> Reading:
        above, last = last_two_rows(capture)
        if last.endswith("[y/n]"):
            return Reading(State.NEEDS_INPUT, "question", evidence=last, blocker=Blocker.DIALOG, permission=True)
        if not last.startswith(PROMPT):
            return Reading(State.WORKING, "no-prompt", blocker=Blocker.BUSY, progress=last)

        # Typing is allowed only on sight of the empty prompt.
        blocker = None if last == PROMPT else Blocker.DRAFT
        if above.startswith("[quota]"):
            reset = read_reset(above, now, LimitKind.OTHER)
            return Reading(State.LIMITED, "quota", above, blocker, reset_at=reset, newest=Newest.STOP, box_row=last)
        newest = Newest.OUTPUT if above else Newest.NOTHING
        return Reading(State.IDLE, "prompt", blocker=blocker, newest=newest, answer=above, box_row=last)

    def holds_only(self, capture: str, text: str) -> bool:
        return last_two_rows(capture)[1] == f"{PROMPT} {text.strip()}"
