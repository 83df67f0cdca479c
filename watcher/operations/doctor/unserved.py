"""Panes that hold an agent, or look as if they did, and that nothing would be typed into."""

import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from operator import itemgetter

from detectors import Detector, Newest, State
from detectors.custom import CustomAgent
from detectors.screen import plain_text
from detectors.user_rules import UserPattern
from watcher.common.readings import read_screen
from watcher.observe.processes import ProcessTable
from watcher.operations.findings import Finding, warning
from watcher.operations.panes import PaneReading

_OWN_PANE = "run it in a tmux pane of its own"
_REMEDIES = {
    program: remedy
    for programs, remedy in {
        "ssh mosh-client et tsh session-manager-plugin": "run it in tmux on that machine, with panesitter beside it",
        "docker docker-compose podman nerdctl kubectl oc lxc incus container machinectl": (
            "run it in tmux inside the container, with panesitter beside it"
        ),
        "tmux": f"watch that server too, with `panesitter watch -L NAME`, or {_OWN_PANE}",
        "screen zellij dtach abduco shpool emacsclient": _OWN_PANE,
    }.items()
    for program in programs.split()
}
_STATUS_ROWS = 2  # the most that a multiplexer draws under its window


def unserved_panes(looks: Iterable[PaneReading], detectors: Mapping[str, Detector]) -> dict[str, Finding]:
    """By pane id."""
    table = ProcessTable()
    problems = {look.pane.id: _problem(look, detectors.values(), table) for look in looks if not look.pane.dead}
    return {pane_id: warning(problem) for pane_id, problem in problems.items() if problem}


def _problem(look: PaneReading, detectors: Collection[Detector], table: ProcessTable) -> str:
    where = f"{look.pane.session} ({look.pane.id})"
    agent = table.find_agent(look.pane.pid, detectors)
    if agent and agent.host:
        return (
            f"{agent.detector.name} in {where} runs inside {agent.host}, which keys could reach, "
            f"so you would be alerted but it would not be resumed; {_OWN_PANE}"
        )
    programs = [] if look.agent else table.programs_in_front(look.pane.pid)
    known = next((program for program in programs if program in _REMEDIES), "")
    # The prompt of an agent from the config may be any REPL's too.
    likely = [each for each in detectors if known or not isinstance(each, CustomAgent)]
    if not programs or not (name := _shown_agent(look.capture, likely)):
        return ""
    remedy = _REMEDIES.get(known, f"{_OWN_PANE}, under the name {name}")
    return (
        f"{where} looks like {name}, but its process cannot be found behind {known or programs[-1]}, "
        f"so it is not watched; {remedy}"
    )


def _shown_agent(capture: str, detectors: Collection[Detector]) -> str:
    rows, now = capture.removesuffix("\n").split("\n"), time.time()
    screens = ["\n".join(rows[: len(rows) - cut]) for cut in range(_STATUS_ROWS + 1)]
    fits = [(fit, each.name) for screen in screens for each in detectors if (fit := _fit(each, screen, now))]
    return max(fits, key=itemgetter(0))[1] if fits else ""


def _fit(detector: Detector, screen: str, now: float) -> tuple[bool, bool, int] | None:
    """Agents draw much alike, so it says how well it knows the screen: the box, the conversation, a dialog's rows."""
    reading, rows = read_screen(detector, screen, now), 0
    if reading.state is State.NEEDS_INPUT and not reading.box_row:
        # To be safe, a detector takes much for a dialog, even a shell's `❯`. Its pattern is stricter.
        with suppress(ValueError, TimeoutError):
            pattern = UserPattern(detector.dialog_pattern)
            rows = sum(bool(pattern.span(row)) for row in plain_text(screen).split("\n"))
        if not (detector.dialog_pattern and rows):
            return None
    return (
        None if reading.state is State.UNKNOWN else (bool(reading.box_row), reading.newest is not Newest.HIDDEN, rows)
    )
