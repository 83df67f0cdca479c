"""One real agent: how to launch it, its screen and its keyboard."""

import copy
import re
import shlex
import subprocess
import time
from contextlib import suppress

# Codex and Gemini take an Enter that follows text at once for part of a paste.
_PAUSE_BEFORE_ENTER = 0.4
_PAUSE_BETWEEN_ENTERS = 10


class Agent:
    """Made by Lab.start or Lab.prepare.

    api       its mock API: `script(...)`, `requests`, `wait_for(...)`; see ModelApi
    session   its tmux session's name
    folder    its working folder
    env       the whole environment to run it in. The lab's is included, so it suits the watcher too
    command   the shell command that starts it, given `env`
    """

    def __init__(self, lab, install, session, folder, api, env, arguments):
        self.lab, self.install, self.session, self.folder, self.api, self.env = lab, install, session, folder, api, env
        self._argv = [install.program, *arguments]
        self.command = shlex.join(self._argv)
        self._target = f"={session}:"

    @property
    def standalone_command(self):
        """Like `command`, for a tmux server or a watcher that was not started with `env`."""
        return shlex.join([*self._env_prefix(), *self._argv])

    @property
    def pane(self):
        """The pane's id, like %0."""
        return self.format("#{pane_id}")

    @property
    def shell(self):
        """The arguments that start a shell from which it can be launched."""
        return [*self._env_prefix(), "PS1=lab$ ", "bash", "--norc", "--noprofile"]

    def in_window(self, number):
        """The same agent, mock and folder, in that window of its session."""
        other = copy.copy(self)
        other._target = f"={self.session}:{number}"
        return other

    def open_shell(self, size=(100, 30)):
        """Create the session, with a shell at its prompt (`lab$`) in `folder`."""
        columns, rows = size
        self.lab.tmux(
            "new-session", "-d", "-s", self.session, "-x", columns, "-y", rows, "-c", self.folder, *self.shell
        )
        self.wait_for("lab$")

    def launch(self, *more_arguments):
        """Start the agent from the pane's shell, and wait until it takes a prompt."""
        self.type(f"clear; {shlex.join([*self._argv, *more_arguments])}")
        self.press("Enter")
        self.wait_until_ready()

    def wait_until_ready(self, timeout=60):
        """Wait for the agent's input box. The session need not exist yet."""
        return self.wait_for(re.compile(self.install.ready, re.MULTILINE), timeout)

    def run(self, *arguments, timeout=60):
        """Run the program outside tmux, as in `run("-p", "hello")`. Returns the CompletedProcess."""
        return subprocess.run(
            [*self._argv, *arguments],
            env=self.env,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def say(self, text, key="Enter"):
        """Type one line and press Enter or another key, as the user would."""
        self.type(text)
        self.wait_for(text[-20:])
        time.sleep(_PAUSE_BEFORE_ENTER)
        self.press(key)

    def type(self, text):
        """Type text without Enter: a draft."""
        # In hex, because tmux would read a final semicolon as the end of its command.
        self.lab.tmux("send-keys", "-t", self._target, "-H", *(f"{byte:x}" for byte in text.encode()))

    def press(self, *keys):
        """Press keys by their tmux names: "Enter", "Escape", "C-z"."""
        self.lab.tmux("send-keys", "-t", self._target, *keys)

    def choose(self, dialog):
        """Wait for the dialog that shows this text, and press Enter until it has gone.

        Claude Code ignores Enter for a moment after it opens a dialog. Tries are far apart, so none hits the next.
        """
        self.wait_for(dialog)
        for _ in range(3):
            self.press("Enter")
            with suppress(AssertionError):
                return self.wait_for(dialog, _PAUSE_BETWEEN_ENTERS, gone=True)
        return self.wait_for(dialog, gone=True)

    def screen(self, colours=False):
        """The visible text, or nothing if there is no such session."""
        return self.lab.tmux("capture-pane", "-p", "-t", self._target, *(["-e"] if colours else []), check=False)

    def format(self, template):
        """Expand a tmux format, like "#{pane_in_mode}", for the pane."""
        return self.lab.tmux("display-message", "-p", "-t", self._target, template).rstrip("\n")

    def wait_for(self, wanted, timeout=30, *, gone=False):
        """Wait until the screen shows a text (however it wraps) or compiled regex, or no longer does. Returns it."""
        deadline = time.monotonic() + timeout
        while _shows(screen := self.screen(), wanted) == gone:
            assert time.monotonic() < deadline, f"{wanted!r} {'stays' if gone else 'is not'} on the screen:\n{screen}"
            time.sleep(0.1)
        return screen

    def _env_prefix(self):
        return ["env", *(f"{name}={value}" for name, value in self.env.items())]


def _shows(screen, wanted):
    if isinstance(wanted, re.Pattern):
        return bool(wanted.search(screen))
    return "".join(wanted.split()) in "".join(screen.split())
