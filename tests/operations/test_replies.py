"""Each reply, in each state, is the one in replies.txt. Read a changed line as its user would before you accept it.

To write that file again: PANESITTER_WRITE_REPLIES=1 pytest -n 0 tests/operations/test_replies.py
"""

import os
from pathlib import Path

from tests.operations.replies import REQUESTS, STATES, Stage
from watcher.context import open_context
from watcher.wording import say

EXPECTED = Path(__file__).with_name("replies.txt")


async def test_every_reply_in_every_state(stored_agent, monkeypatch):
    agent, lines = stored_agent("work"), []
    with open_context() as context:
        context.db.execute("PRAGMA synchronous = OFF")  # thousands of commits
        for state in STATES:
            for number, request in enumerate(REQUESTS):
                context.db.executescript("DELETE FROM prompts; DELETE FROM requests; DELETE FROM sqlite_sequence")
                stage = Stage(context, agent, monkeypatch, state)
                if number == 0:
                    lines.append(f"\n{state}  (status: {stage.bench.why})")
                text = say((await stage.reply_to(request)).text)
                keys = f"  KEYS: {', '.join(stage.bench.typed)}" if stage.bench.typed else ""
                lines.append(f"  {request:<11}{text}{keys}")
    if os.environ.get("PANESITTER_WRITE_REPLIES"):
        EXPECTED.write_text("\n".join(lines).lstrip() + "\n")
    assert "\n".join(lines).lstrip() + "\n" == EXPECTED.read_text()
