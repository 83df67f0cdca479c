"""The demo's stand-in, steered through a file, and logging every key that it gets. Runs inside a pane."""

import json
import os
import sys
import threading
import time
from functools import partial
from pathlib import Path

from watcher.tmux.stand_in import StandIn


class Puppet(StandIn):
    def __init__(self, folder):
        super().__init__([])
        self.folder = Path(folder)
        self.orders = (self.folder / "orders").open()
        self.orders.seek(0, os.SEEK_END)
        self.on_paste = None
        self.deaf_to_enter = False
        self.frozen_while = ""
        options = json.loads((self.folder / "options").read_text())
        self.log("start", sys.argv[1:], environment=dict(os.environ), pid=os.getpid())
        if any(argument in options.get("fails_on", ()) for argument in ["", *sys.argv[1:]]):
            sys.exit(1)
        if session_id := options.get("session_id"):
            sessions = Path.home() / ".claude/sessions"
            sessions.mkdir(parents=True, exist_ok=True)
            describe = partial((sessions / f"{os.getpid()}.json").write_text, json.dumps({"sessionId": session_id}))
            if delay := options.get("records_after"):
                threading.Timer(delay, describe).start()
            else:
                describe()

    def log(self, kind, value, **more):
        with (self.folder / "log").open("a") as log:
            log.write(json.dumps({"kind": kind, "value": value, "time": time.time(), **more}) + "\n")

    def tick(self):
        for line in self.orders.readlines():
            order = json.loads(line)
            for name, value in order.get("set", {}).items():
                setattr(self, name, value)
            if "exit" in order:
                (Path.home() / f".claude/sessions/{os.getpid()}.json").unlink(missing_ok=True)
                os.write(1, b"\x1b[?1049l\x1b[?2004l")
                sys.exit(order["exit"])
            if "turn" in order:
                self.steps.insert(0, order["turn"])
                super().submit("do the task")
            if "show" in order:
                self.show(order["show"])
            self.draw()
            self.log("obeyed", order)
        while self.frozen_while and Path(self.frozen_while).exists():
            self.log("frozen", True)
            time.sleep(0.2)
        super().tick()

    def take(self, key, paste):
        self.log("key", key, dialog=bool(self.permission or self.menu))
        if not (key == "\r" and self.deaf_to_enter):
            super().take(key, paste)
        if paste is not None and self.on_paste:
            step, self.on_paste = self.on_paste, None
            self.show(step)

    def dialog(self):
        """A "permission" that ends in a question mark is drawn as a question."""
        if self.permission.endswith("?"):
            return [f" {self.permission}", "", " ❯ 1. An option", "   2. Type something else"]
        return super().dialog()

    def submit(self, prompt):
        self.log("prompt", prompt)
        super().submit(prompt)


if __name__ == "__main__":
    Puppet(Path(sys.argv[0]).parent).run()
