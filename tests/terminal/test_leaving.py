"""No key that could answer a dialog moves the client, or falls into a pane as the UI ends."""

import sys

import psutil
import pytest

from detectors import State
from tests.jobs.support import alive
from tests.support.desk import desk as desk
from tests.support.waiting import until
from tests.terminal.support import opened, store
from watcher.context import open_context
from watcher.operations import jumping

pytestmark = pytest.mark.slow


@pytest.fixture
def jumps(monkeypatch):
    names = []
    monkeypatch.setattr(jumping, "jump", lambda agent: names.append(agent.name) or jumping.Jump("Arrived.", moved=True))
    return names


async def test_only_g_by_itself_jumps(home, jumps):
    store(home, "work", State.NEEDS_INPUT)
    async with opened() as ui:
        await ui.sees("Needs you")
        ui.press(*["enter", "space", "y", "escape", *"0123456789"] * 2)
        await ui.sees("never answers a dialog")
        ui.paste("gq")
        ui.click("Needs you", times=2)
        ui.press("s", "g", "g")
        ui.paste("\x1b[31mq")
        await ui.sees("ggq")
        ui.press("escape")
        ui.type("go ahead")
        ui.press("enter")
        await ui.sees("Stayed here")
        ui.press("escape")
        await ui.until(lambda: "Stayed here" not in ui.text)
        ui.click("g jump", times=2)
        await ui.sees("Stayed here")
        assert jumps == []
        ui.press("g", "g", "g")
        await ui.sees("Arrived.")
        assert (jumps, ui.app.return_value) == (["work"], None)  # it is in no popup, so it stays


def hold(desk, client, key, seconds=2):
    """One tmux command repeats it, so that a busy machine cannot leave a gap as long as a rest."""
    pane = desk.pane_of(client)
    presses = ["send-keys", "-t", pane, key, ";", "run-shell", "-d", "0.03", ";"] * int(seconds / 0.03)
    desk.outer(*presses[:-1])


def test_promise_1_a_held_key_in_a_real_popup_reaches_no_dialog(world, desk):
    agent = world.agent("work")
    agent.show({"permission": "rm -rf build"})
    world.watch()
    client = desk.attach()
    start = desk.shows(client)

    def open_popup():
        desk.press(client, "C-b", "G")
        desk.wait_for(client, "Do you want to proceed?")
        desk.wait_for(client, "g jump")

    def wait_until_closed():
        until(
            lambda: "g jump" not in (shown := desk.screen(client)) and "┌" not in shown,
            explain=lambda: desk.screen(client),
        )

    open_popup()
    desk.press(client, "Enter", "Enter", "1", "1", "Space", "y")
    desk.wait_for(client, "never answers a dialog")
    desk.outer("set-buffer", "g", ";", "paste-buffer", "-p", "-t", desk.pane_of(client))
    desk.press(client, "s", *"typed")
    desk.wait_for(client, " typed")
    desk.press(client, "Tab")
    desk.wait_for(client, "g jump")
    assert desk.shows(client) == start
    hold(desk, client, "g")
    desk.wait_at(client, agent.pane)
    wait_until_closed()

    open_popup()  # now over the dialog itself
    hold(desk, client, "C-c", 1.5)
    wait_until_closed()
    assert agent.keys == [] and "Do you want to proceed?" in agent.screen()


def test_a_crash_prints_its_cause_and_no_local_variable(desk):
    program = """
from watcher.frontends.terminal.app import TerminalApp
TerminalApp._tick = lambda self, local="pri" + "vate": 1 / 0
from watcher.__main__ import main
main()
"""
    terminal = desk.open("sh", "-c", '"$0" -c "$1"; echo "status $?"; cat', sys.executable, program)
    desk.wait_for(terminal, "status 1")
    shown = desk.outer("capture-pane", "-p", "-S", "-", "-t", desk.pane_of(terminal))
    assert "ZeroDivisionError" in shown and "'private'" not in shown


def test_init_borrows_the_terminal_and_a_closed_terminal_ends_the_ui(desk):
    with open_context() as context:
        context.db.execute("DELETE FROM watchers")
    terminal = desk.open("panesitter")
    desk.wait_for(terminal, "i set up")
    desk.press(terminal, "i")
    desk.wait_for(terminal, "Agents in tmux")
    desk.press(terminal, "C-c")
    desk.wait_for(terminal, "w start the watcher")
    ui = psutil.Process(int(desk.outer("display-message", "-p", "-t", desk.pane_of(terminal), "#{pane_pid}")))
    desk.outer("kill-pane", "-t", desk.pane_of(terminal))
    until(lambda: not alive(ui.pid))
