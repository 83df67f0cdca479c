"""How often does Enter reach a dialog that opens at a random moment?

python -m benchmarks.race [--attempts 2000]
"""

import argparse
import asyncio
import json
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.scratch import scratch
from detectors.claude import ClaudeDetector
from watcher.common.readings import read_screen
from watcher.policy.actions import Press
from watcher.policy.memory import Move
from watcher.tmux import panes
from watcher.tmux.client import Tmux
from watcher.tmux.keyboard import Keyboard, Target

DETECTOR = ClaudeDetector()
PANES = 6
OLD = 0.05


async def guarded(tmux, server, pane, seen):
    keyboard = Keyboard(tmux, Target(server, pane.id, pane.pid, DETECTOR, lambda: True))
    await keyboard.press(Press(Move.SUBMIT, seen, "a trial", "continue"))


async def plain_with_pause(tmux, server, pane, seen):
    await tmux.run(["send-keys", "-t", pane.id, "-l", "continue"])
    await asyncio.sleep(0.3)
    await tmux.run(["send-keys", "-t", pane.id, "Enter"])


async def plain_at_once(tmux, server, pane, seen):
    await tmux.run(["send-keys", "-t", pane.id, "continue", "Enter"])


METHODS = {
    "panesitter": guarded,
    "capture, text, 300 ms, Enter": plain_with_pause,
    "capture, text and Enter at once": plain_at_once,
}


async def attempt_all(socket, method, attempts):
    """An attempt begins when a capture shows an empty box."""
    tmux = Tmux(socket)
    listing = await panes.list_panes(tmux)
    tickets = iter(range(attempts))

    async def work(pane):
        for _ in tickets:
            while True:
                await asyncio.sleep(0.07)
                seen = read_screen(DETECTOR, (await panes.capture(tmux, [pane.id]))[pane.id].text, time.time())
                if seen.can_type:
                    break
            await method(tmux, listing.server, pane, seen)

    await asyncio.gather(*map(work, listing.panes.values()))
    await asyncio.sleep(0.2)


def trial(method, attempts):
    with scratch() as lab:
        agent = Path(__file__).with_name("race_agent.py")
        for seed in range(PANES):
            lab.tmux("new-session", "-d", "-x", 100, "-y", 30, sys.executable, agent, lab.home / f"{seed}.keys", seed)
        asyncio.run(attempt_all(lab.socket, method, attempts))
        keys = [json.loads(line) for log in lab.home.glob("*.keys") for line in log.read_text().splitlines()]
    ages = [key["dialog_age"] for key in keys if key["key"] == "\r"]
    late = [age for age in ages if age is not None]
    return Counter(enters=len(ages), dialogs=len(late), old=sum(age >= OLD for age in late)), max(late, default=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=2000)
    attempts = parser.parse_args().attempts
    print("| Method | Attempts | Enters sent | Reached a dialog | One shown for 50 ms | Oldest dialog reached |")
    print("|---|---|---|---|---|---|")
    failed = False
    for name, method in METHODS.items():
        counts, oldest = trial(method, attempts)
        reached = f"{counts['dialogs']} ({counts['dialogs'] / attempts:.2%})"
        oldest_text = f"{oldest * 1000:.1f} ms" if counts["dialogs"] else "none"
        print(f"| {name} | {attempts} | {counts['enters']} | {reached} | {counts['old']} | {oldest_text} |", flush=True)
        failed |= method is guarded and counts["old"] > 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
