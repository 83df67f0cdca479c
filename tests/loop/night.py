"""A simulated night that ends now, so that the real commands and the dashboard can be asked about it.

    with closing(Night()) as night:
        night.run()  # and then `panesitter report` must give TOTALS, give or take SLACK

The simulated watcher is left standing, and counts as running for a minute.
"""

import os
import time

from tests.loop.simulation import Simulation
from watcher.common.times import HOUR, MINUTE
from watcher.policy.asks import Ask

LENGTH = 8 * HOUR
SLACK = 30
"""The watcher looks every 5 seconds, so each change is seen up to that late."""
TOTALS = {
    # Works, sleeps through most of a turn, and meets an error that is retried after 10 minutes.
    "api": {"working": 40 * MINUTE, "failed": 10 * MINUTE, "unwatched": 2 * HOUR, "idle": 5 * HOUR + 10 * MINUTE},
    # Finishes a turn and quits.
    "docs": {"working": 20 * MINUTE, "idle": 10 * MINUTE},
    # Is paused, so nobody resumes it when its limit resets.
    "web": {"working": 20 * MINUTE, "limited": 40 * MINUTE, "unwatched": 2 * HOUR, "waiting": 5 * HOUR},
}
"""In seconds. The totals that are not named are 0."""
TURNS = {"api": 3, "docs": 1, "web": 0}


class Night(Simulation):
    def __init__(self):
        self._dusk = int(time.time()) - LENGTH
        super().__init__(self._dusk)
        self.host.server = f"{os.getpid()}/{int(time.time())}"

    def until(self, hours, minutes=0):
        return self.wait(self._dusk + hours * HOUR + minutes * MINUTE - self.now)

    def run(self):
        self.configure(watch={"interval": 5}, resume={"error_wait": 10 * MINUTE}, alerts={"stalled_after": HOUR})
        api, docs, web = map(self.agent, TOTALS)
        api.print("❯ Add paging to /orders", working=True)
        docs.print("❯ Update the changelog", working=True)
        web.print("❯ Port the login page", working=True)
        self.start().ask(web, Ask.PAUSE).until(0, 20)
        api.print("", "● Paging is in, and the tests pass.", "")
        docs.print("", "● The changelog covers 2.1.", "")
        web.print(self.limit(40 * MINUTE))
        self.until(0, 30)
        del self.host.agents[docs.pane_id]
        docs.ended = True

        self.until(1, 50)
        api.print("❯ Review the branch", working=True)
        self.until(2)
        self.slept += 2 * HOUR
        api.print("", "● DO NOT MERGE: the migration drops a column.", "")

        self.until(5)
        api.print("❯ Fix the migration", working=True)
        self.until(5, 10)
        api.print("  ⎿  \x1b[38;5;211mAPI Error: 500 Internal server error\x1b[0m")
        api.replies.append("● The migration keeps the column now.")
        return self.until(8)
