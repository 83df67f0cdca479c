"""The three moves and their guard, on real tmux. `.ci/run` repeats this folder on the oldest and newest tmux."""

import os
import re
import signal
import time
from dataclasses import replace

import pytest

from detectors.claude import ClaudeDetector
from tests.support.waiting import until
from tests.support.world import limit
from watcher.common.readings import read_screen
from watcher.policy.actions import Press
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.tmux import client, guard, keyboard, panes, receipts
from watcher.tmux.client import Tmux, TmuxError
from watcher.tmux.keyboard import Keyboard, Target

DETECTOR = ClaudeDetector()
PERMISSION = {"permission": "rm -rf build"}


class Meddled(Tmux):
    """Lets a test change the pane after the keyboard's last look and before its nth write."""

    def __init__(self, socket, meddle=None, write=0):
        super().__init__(socket)
        self.meddle, self.writes_left = meddle, write

    async def output(self, *commands, stdin=""):
        self.writes_left -= 1
        if self.writes_left == 0:
            self.meddle()
        return await super().output(*commands, stdin=stdin)


async def press(agent, move=Move.SUBMIT, text="continue", *, meddle=None, write=1, tmux=None, **target):
    tmux = tmux or Meddled(agent.world.socket, meddle, write if meddle else 0)
    listing = await panes.list_panes(tmux)
    pane = listing.panes[agent.pane]
    seen = read_screen(DETECTOR, (await panes.capture(tmux, [pane.id]))[pane.id].text, time.time())
    aimed = replace(Target(listing.server, pane.id, pane.pid, DETECTOR, lambda: True), **target)
    return await Keyboard(tmux, aimed).press(Press(move, seen, "a test", text, move_id="move-1"))


def open_dialog(agent):
    agent.show(PERMISSION)
    agent.wait_for("Do you want")


def type_draft(agent):
    agent.world.tmux("send-keys", "-t", agent.target, "-l", "x")
    until(lambda: "x" in agent.keys and "x\n" in agent.screen())


def dies(agent):
    agent.world.tmux("set-option", "-g", "remain-on-exit", "on")
    agent.exit(1)
    until(lambda: agent.world.tmux("display-message", "-p", "-t", agent.target, "#{pane_dead}") == "1")


CHANGES = {
    "dialog": open_dialog,
    "draft": type_draft,
    "copy mode": lambda agent: agent.world.tmux("copy-mode", "-t", agent.target),
    "input off": lambda agent: agent.world.tmux("select-pane", "-d", "-t", agent.target),
    "respawned": lambda agent: agent.world.tmux("respawn-pane", "-k", "-t", agent.target, agent.command),
}


async def test_awkward_text_arrives_as_text_even_in_a_c_locale(world, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    agent = world.agent()
    text = f"-n Up Enter #(touch {world.home}/x) #{{a,b}} %s ^[$ 字é;"
    assert await press(agent, text=text) is Outcome.DONE
    assert agent.prompts == [text] and not (world.home / "x").exists()
    assert world.tmux("list-buffers") == ""


@pytest.mark.parametrize("change", CHANGES)
async def test_promise_2_a_change_after_the_last_look_stops_the_paste(world, change):
    agent = world.agent()
    assert await press(agent, meddle=lambda: CHANGES[change](agent)) is Outcome.REFUSED
    assert set(agent.keys) <= {"x"}
    assert world.tmux("list-buffers") == ""


@pytest.mark.parametrize("change", ["dialog", "draft", "copy mode"])
async def test_promise_1_a_change_after_the_last_look_stops_the_enter(world, change):
    agent = world.agent()
    assert await press(agent, meddle=lambda: CHANGES[change](agent), write=2) is Outcome.STRANDED
    assert "\r" not in agent.keys


@pytest.mark.slow
async def test_promise_1_a_dialog_that_opens_after_the_paste_gets_no_key_and_the_text_is_taken_back_later(world):
    agent = world.agent()
    agent.set(on_paste=PERMISSION)
    assert await press(agent) is Outcome.STRANDED
    assert await press(agent, Move.TAKE_BACK) is Outcome.REFUSED
    agent.set(permission="")
    assert await press(agent, Move.TAKE_BACK) is Outcome.DONE
    assert (agent.keys_in_dialogs, agent.prompts) == ([], [])


@pytest.mark.slow
async def test_promise_1_there_is_no_second_enter(world):
    agent = world.agent()
    agent.set(deaf_to_enter=True)
    assert await press(agent) is Outcome.UNSURE
    assert agent.keys.count("\r") == 1


@pytest.mark.slow
async def test_promise_2_a_draft_is_never_taken_back(world):
    agent = world.agent()
    agent.set(draft="continue with the tests")
    assert await press(agent, Move.TAKE_BACK) is await press(agent) is Outcome.REFUSED
    assert agent.keys == []


async def test_escape_for_a_limit_menu_does_not_reach_a_dialog_that_took_its_place(world):
    agent = world.agent()
    agent.turn(limit(60, menu=True))
    agent.wait_for("What do you want")
    assert await press(agent, Move.ESCAPE, meddle=lambda: open_dialog(agent)) is Outcome.REFUSED
    assert agent.keys == []


@pytest.mark.parametrize("other", [{"server": "1/1"}, {"pane_pid": 1}, {"agent_in_front": lambda: False}])
async def test_a_write_goes_to_a_server_pane_and_process_together(world, other):
    agent = world.agent()
    assert await press(agent, **other) is Outcome.REFUSED
    assert agent.keys == []


async def test_synchronized_panes_get_no_copy_of_our_keys(world):
    agent, sibling = world.agent(size=(100, 60)), world.puppet("work")
    world.tmux("split-window", "-d", "-t", agent.target, sibling.command)
    until(lambda: sibling.starts)
    sibling.show(PERMISSION)
    world.tmux("set-option", "-w", "-t", agent.target, "synchronize-panes", "on")
    until(lambda: "? for shortcuts" in agent.screen() and agent.screen().count("\n") < 40)
    assert await press(agent) is Outcome.DONE
    assert sibling.keys == []


async def test_pasting_into_a_dead_pane_does_not_crash_the_server(world):
    agent = world.agent()
    assert await press(agent, meddle=lambda: dies(agent)) is Outcome.REFUSED
    assert world.tmux("list-sessions", "-F", "#S") == "work"


async def test_a_pane_that_has_gone_does_not_crash_the_server_or_send_keys_elsewhere(world):
    agent, other = world.agent("work"), world.agent("work-2")
    outcome = await press(agent, meddle=lambda: world.tmux("kill-session", "-t", agent.target))
    assert outcome is Outcome.REFUSED
    assert list(await panes.capture(Tmux(world.socket), ["%0", "%1", "%7"])) == ["%1"]
    assert (world.tmux("list-sessions", "-F", "#S"), other.keys) == ("work-2", [])


@pytest.mark.slow
async def test_keys_sent_to_a_stopped_server_are_not_typed_when_it_wakes(world, monkeypatch):
    agent = world.agent()
    server = int(world.tmux("display-message", "-p", "#{pid}"))

    def stop_server():
        monkeypatch.setattr(client, "TIMEOUT", 2.1)
        os.kill(server, signal.SIGSTOP)

    assert await press(agent, meddle=stop_server, write=2) is None
    monkeypatch.setattr(client, "TIMEOUT", 0.2)
    with pytest.raises(TmuxError, match="did not answer"):
        await panes.list_panes(Tmux(world.socket))
    os.kill(server, signal.SIGCONT)
    type_draft(agent)
    assert "\r" not in agent.keys
    assert await receipt_of(agent) == receipts.Receipt(Outcome.STRANDED)


async def receipt_of(agent, move_id="move-1", pane=None):
    tmux = Tmux(agent.world.socket)
    return await receipts.read(tmux, (await panes.list_panes(tmux)).server, pane or agent.pane, move_id)


async def test_promise_4_a_timeout_before_any_write_is_a_refusal(world):
    class Stalled(Tmux):
        async def run(self, *commands, **options):
            if guard.IDENTITY in str(commands):
                raise TmuxError("tmux did not answer")
            return await super().run(*commands, **options)

    assert await press(world.agent(), tmux=Stalled(world.socket)) is Outcome.REFUSED


async def test_promise_4_tmux_remembers_how_far_a_move_got_and_no_write_lands_once_that_is_read(world):
    agent = world.agent()
    assert await press(agent, text="word " * 300) is Outcome.DONE
    assert await receipt_of(agent) == receipts.Receipt(Outcome.UNSURE, paste_number=1)
    assert await receipt_of(agent, "move-2") == receipts.Receipt(Outcome.REFUSED)
    assert await receipt_of(agent, pane="%9") is None

    class Overtaken(Tmux):
        async def output(self, *commands, stdin=""):
            await receipt_of(agent)
            return await super().output(*commands, stdin=stdin)

    agent.wait_for("Worked for")
    assert await press(agent, tmux=Overtaken(world.socket)) is Outcome.REFUSED


class Rewritten(Tmux):
    """Passes for another tmux, by changing what is asked of this one."""

    def __init__(self, socket, pattern, replacement):
        super().__init__(socket)
        self.pattern, self.replacement, self.calls = pattern, replacement, []

    async def run(self, *commands, **options):
        self.calls.append(str(commands))
        commands = [[re.sub(self.pattern, self.replacement, word) for word in command] for command in commands]
        return await super().run(*commands, **options)


@pytest.mark.parametrize(("version", "flags"), [("3.6a", "-dr "), ("3.7c", "-drS ")])
async def test_the_servers_version_decides_how_a_key_is_pasted(world, version, flags):
    agent = world.agent()
    agent.turn(limit(60, menu=True))
    agent.wait_for("What do you want")
    # The write itself is spoiled, since this tmux may not take the other's flags.
    tmux = Rewritten(world.socket, r"#\{version\}|paste-buffer.*", lambda m: version if "#" in m[0][0] else "refresh")
    await press(agent, Move.ESCAPE, tmux=tmux)
    assert f"paste-buffer {flags}" in tmux.calls[-1]


async def test_promise_1_a_guard_that_finds_no_row_refuses(world):
    agent = world.agent()
    assert await press(agent, tmux=Rewritten(world.socket, r"C/r:\^(?=❯|─)", "C/r:^never")) is Outcome.REFUSED
    broken = ClaudeDetector()
    broken.dialog_pattern = "[Do you want"
    assert await press(agent, detector=broken) is Outcome.REFUSED
    assert agent.keys == []


async def test_promise_1_the_row_above_does_not_stand_in_for_a_whole_row_that_tmux_cannot_find(world):
    agent = world.agent()
    assert await press(agent, tmux=Rewritten(world.socket, r"C/r:\^❯\xa0continue", "C/r:^never")) is Outcome.STRANDED
    assert "\r" not in agent.keys


async def test_a_detector_with_no_dialog_pattern_can_still_submit(world):
    agent, detector = world.agent(), ClaudeDetector()
    detector.dialog_pattern = ""
    assert await press(agent, detector=detector) is Outcome.DONE
    assert agent.prompts == ["continue"]


async def test_a_row_that_macos_cuts_in_its_last_character_is_still_guarded(world):
    agent = world.agent()
    as_on_macos = Rewritten(world.socket, r"C/r:\^❯(?=\(|\xa0voilà\()", "C/r:^never")
    assert await press(agent, text="voilà", tmux=as_on_macos) is Outcome.DONE
    assert any("─" in call for call in as_on_macos.calls if "if-shell" in call)


class AfterThePaste(Tmux):
    def __init__(self, socket, meddle):
        super().__init__(socket)
        self.meddle = meddle

    async def output(self, *commands, stdin=""):
        output = await super().output(*commands, stdin=stdin)
        self.meddle, meddle = lambda: None, self.meddle
        meddle()
        return output


async def test_promise_2_a_chip_that_appeared_while_we_were_not_looking_gets_no_enter(world, monkeypatch):
    agent = world.agent()
    monkeypatch.setattr(keyboard, "_MAX_GAP", 0)

    def replace_it():
        agent.wait_for("#1")
        agent.set(draft="mine " * 300, pastes=2)

    assert await press(agent, text="word " * 300, tmux=AfterThePaste(world.socket, replace_it)) is Outcome.STRANDED
    assert "\r" not in agent.keys


async def test_our_chip_is_noted_even_if_the_user_scrolls_at_once(world):
    agent = world.agent()
    tmux = AfterThePaste(world.socket, lambda: CHANGES["copy mode"](agent))
    assert await press(agent, text="word " * 300, tmux=tmux) is Outcome.STRANDED
    assert (await receipt_of(agent)).paste_number == 1
