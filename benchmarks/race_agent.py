"""A stand-in that raises dialogs at random moments, and logs every key with the age of the dialog that it met."""

import json
import random
import sys
import time
from pathlib import Path

from watcher.tmux.stand_in import StandIn


class Racer(StandIn):
    def __init__(self, log, seed):
        super().__init__([])
        self.log = log
        self.random = random.Random(seed)
        self.flip_at = time.monotonic() + 1
        self.drawn_at = None

    def tick(self):
        if time.monotonic() >= self.flip_at:
            self.permission, self.draft, self.drawn_at = "" if self.permission else "rm -rf build", "", None
            lasts = self.random.uniform(0.1, 0.5) if self.permission else self.random.expovariate(1 / 0.7)
            self.flip_at = time.monotonic() + lasts

    def draw(self):
        super().draw()
        if self.permission and self.drawn_at is None:
            self.drawn_at = time.monotonic()

    def take(self, key, paste):
        age = time.monotonic() - self.drawn_at if self.permission else None
        print(json.dumps({"key": key, "dialog_age": age}), file=self.log, flush=True)
        if not self.permission:
            super().take(key, paste)

    def submit(self, prompt):
        """The box is free again at once."""


if __name__ == "__main__":
    with Path(sys.argv[1]).open("w") as opened:
        Racer(opened, sys.argv[2]).run()
