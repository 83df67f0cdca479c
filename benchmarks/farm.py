"""Many panes that look like Claude Code and keep its records, at next to no cost of their own."""

import itertools
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from benchmarks.scratch import scratch
from tests.detectors.samples import claude_error, claude_screen
from tests.records.files import ClaudeFiles, said
from tests.support.telegram_mock import TelegramMock
from watcher.common import paths

PANESITTER = str(Path(sys.executable).with_name("panesitter"))
_ROW = "  \x1b[38;5;153msrc/parser.py\x1b[39m now handles \x1b[1mempty input\x1b[0m, and a test covers the change, {}."
_STEP_EVERY = 5  # seconds

REAL_AGENTS = [(7, True), (98, False), (12, False), (2, True), (9, True)]
"""Writes a second, and whether there is a session file: Claude Code, Codex, Gemini CLI, and two more Claude Codes."""


def screen(state, tick=0):
    """A full, coloured 120x40 screen."""
    transcript = "❯ fix the parser\n\n● Here is what changed:\n" + "\n".join(_ROW.format(tick + n) for n in range(28))
    if state == "limited":
        reset = time.strftime("%-I%P", time.gmtime(time.time() + 3 * 3600))
        transcript += "\n\n❯ go on\n" + claude_error(f"You've hit your 5-hour limit · resets {reset} (UTC)", 120)
    else:
        transcript += "\n\n✻ Working… (3s)" if state == "working" else "\n\n✻ Worked for 3s"
    footer = "esc to interrupt" if state == "working" else "? for shortcuts"
    rows = claude_screen(transcript, footer=footer, width=120).rstrip("\n").split("\n")[-40:]
    return ("\x1b[H" + "\r\n".join(f"\x1b[K{row}" for row in rows) + "\x1b[J").encode()


_SPINNER_ROW = screen("working").partition(b"Working")[0].count(b"\n") + 1


def spinner(frame, seconds):
    return f"\x1b[{_SPINNER_ROW}H{'·✢✶✻✽'[frame % 5]} Working… ({seconds % 60}s)\x1b[K".encode()


class Farm:
    def __init__(self, lab, count, telegram):
        self.lab, self.telegram = lab, telegram
        agent = lab.home / "claude"
        agent.symlink_to(shutil.which("cat"))
        for number in range(count):
            lab.tmux("new-session", "-d", "-s", f"agent{number}", "-x", 120, "-y", 40, f"exec {agent}")
        self.ttys = dict(line.split() for line in lab.tmux("list-panes", "-a", "-F", "#D #{pane_tty}").splitlines())
        pids = map(str.split, lab.tmux("list-panes", "-a", "-F", "#D #{pane_pid}").splitlines())
        self.records = {pane: ClaudeFiles(int(pid), id=f"id{pid}") for pane, pid in pids}
        self.server = int(lab.tmux("display-message", "-p", "#{pid}"))
        self._working, self._painting = {}, threading.Lock()
        for pane in self.ttys:
            self.paint(pane, "idle")
        bot = {"token": telegram.token, "chat_id": telegram.chat_id, "api_url": telegram.url}
        paths.config_file().parent.mkdir(parents=True)
        paths.config_file().write_text(tomlkit.dumps({"telegram": bot}))

    def paint(self, pane, state, tick=0):
        with self._painting:
            self._working.pop(pane, None)
            self._write(pane, screen(state, tick))
        if records := self.records.get(pane):
            records.is_("busy" if state == "working" else "idle", since=time.time())
            self._say_something(pane, tick)

    def _write(self, pane, output):
        with os.fdopen(os.open(self.ttys[pane], os.O_WRONLY | os.O_NOCTTY), "wb") as tty:
            tty.write(output)

    def _say_something(self, pane, tick):
        self.records[pane].holds(said(_ROW * 28, at=time.time(), id=f"msg{tick}", stop_reason="tool_use"))

    def without_records(self, pane):
        """Like an agent of which only the screen tells."""
        self.records.pop(pane).session.unlink()

    def work(self, pane, writes_a_second):
        """Until it is painted again, while `busy` lasts: a spinner turns, and every few seconds the work goes on."""
        self.paint(pane, "working")
        self._working[pane] = writes_a_second, time.monotonic(), 0

    def _animate(self, tick):
        with self._painting:
            for pane, (rate, since, written) in list(self._working.items()):
                if written < (time.monotonic() - since) * rate:
                    self._working[pane] = rate, since, written + 1
                    if written % (rate * _STEP_EVERY):
                        self._write(pane, spinner(written, written // rate))
                    else:
                        self._write(pane, screen("working", tick))
                        if pane in self.records:
                            self._say_something(pane, tick)

    @contextmanager
    def repeating(self, work, every):
        """Calls `work(tick)` in the background."""
        over = threading.Event()

        def repeat():
            tick = 0
            while not over.wait(every):
                work(tick := tick + 1)

        thread = threading.Thread(target=repeat)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()

    def busy(self, count):
        """These many panes work as real agents do."""
        for pane, (rate, has_records) in zip([*self.ttys][:count], itertools.cycle(REAL_AGENTS)):
            if not has_records:
                self.without_records(pane)
            self.work(pane, rate)
        return self.repeating(self._animate, 0.008 if count else 3600)

    @contextmanager
    def watcher(self):
        command = [PANESITTER, "watch", "-S", self.lab.socket]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                self.telegram.wait_for("watching", 60)
                yield process
            finally:
                process.terminate()


@contextmanager
def farm(count):
    with scratch() as lab, TelegramMock() as telegram:
        yield Farm(lab, count, telegram)
