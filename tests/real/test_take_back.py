"""Text that could not be submitted is cleared from each real agent's box."""

import time
from functools import partial

import pytest

from detectors.registry import load_detectors
from tests.real.installs import CLAUDE, COPILOT, INSTALLS, OLD_CLAUDE, OPENCODE
from tests.support.waiting import until
from watcher.common.readings import read_screen
from watcher.policy.actions import Press
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.policy.prompts import as_pasted
from watcher.tmux import panes
from watcher.tmux.client import Tmux
from watcher.tmux.keyboard import Keyboard, Target

pytestmark = pytest.mark.real

TEXTS = ["continue", "two\nlines", " ".join(f"word{number}" for number in range(100)), "a long line\n" * 100 + "end"]


async def take_back_each(lab, agent):
    tmux, detector = Tmux(lab.socket), load_detectors().detectors[agent.install.program]
    listing = await panes.list_panes(tmux)
    pane = listing.panes[agent.pane]
    keyboard = Keyboard(tmux, Target(listing.server, pane.id, pane.pid, detector, lambda: True))

    def reading_with(text):
        screen = agent.screen(colours=True)
        return detector.holds_only(screen, as_pasted(text)) and read_screen(detector, screen, time.time())

    for text in TEXTS:
        lab.tmux("set-buffer", as_pasted(text), ";", "paste-buffer", "-d", "-p", "-r", "-t", pane.id)
        seen = until(partial(reading_with, text), explain=agent.screen)
        press = Press(Move.TAKE_BACK, seen, "a test", text, paste_number=seen.paste_number)
        # A redraw can stop the first key. The text is then whole, and the watcher too would try again.
        for _ in range(3):
            if (outcome := await keyboard.press(press)) is not Outcome.REFUSED:
                break
        # Only Claude Code numbers its chips, so no other chip is provably ours.
        unprovable = seen.draft.startswith("[Paste") and agent.install.program != "claude"
        assert outcome is (Outcome.REFUSED if unprovable else Outcome.DONE), agent.screen()
        if unprovable:
            agent.press("C-u")
            agent.wait_for("[Paste", gone=True)
    assert agent.api.requests == []


@pytest.mark.parametrize("install", [*INSTALLS, COPILOT, OPENCODE], ids=str)
async def test_our_text_is_taken_back(lab, install):
    await take_back_each(lab, lab.start(install, size=(80, 24)))


@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
async def test_our_text_is_taken_back_in_vim_normal_mode(lab, install):
    agent = lab.start(install, settings={"editorMode": "vim"})
    agent.wait_for("INSERT")
    agent.press("Escape")
    agent.wait_for("INSERT", gone=True)
    await take_back_each(lab, agent)
