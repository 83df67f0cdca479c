"""Whether a backlog survives being killed at any moment.

python -m benchmarks.backlog [--kills 200]

The agent is a shell script that appends to a file and answers at once. Git is real.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.jobs.support import git, make_repository
from watcher.backlog.branch import DEFAULT

# A card names its file. Its line is written only if it is missing, as an agent that carries on would see to.
_AGENT = """#!/bin/sh
set -- $(sed -n 's/^Put \\([0-9]*\\) in \\([a-z0-9]*\\).*/\\1 \\2/p' | head -n 1)
echo '{"type": "system", "subtype": "init", "session_id": "one"}'
grep -qsx "$1" "$2" || echo "$1" >> "$2"
echo '{"type": "result", "result": "Done.", "session_id": "one"}'
"""


class Project:
    def __init__(self, home: Path, cards: int, files: int) -> None:
        self.folder = home / "app"
        make_repository(self.folder, {"README": ""})
        (agent := home / "claude").write_text(_AGENT)
        agent.chmod(0o755)
        # Every other card says which file it owns, so that the rest can meet them.
        lines = (f"- [ ] Put {n} in f{n % files}" + f" (files: f{n % files})" * (n % 2) for n in range(cards))
        (home / "tasks.md").write_text("\n".join(lines))
        self._environment = {"PATH": os.environ["PATH"], "HOME": str(home), "CLAUDE_COMMAND": str(agent)}

    def backlog(self, *arguments: str, timeout: float | None = None) -> float:
        """How long it took. At the timeout it is killed."""
        command, started = [sys.executable, "-m", "watcher", "backlog", *arguments], time.monotonic()
        subprocess.run(
            command, cwd=self.folder, env=self._environment, stdout=subprocess.DEVNULL, timeout=timeout, check=True
        )
        return time.monotonic() - started

    def run(self, timeout: float | None = None) -> float:
        return self.backlog("run", "../tasks.md", "--verify", "true", timeout=timeout)


def kills(wanted: int, cards: int = 24) -> None:
    chance, killed, boards, faults = random.Random(0), 0, 0, Counter[str]()
    while killed < wanted:
        with TemporaryDirectory() as home:
            project, boards = Project(Path(home), cards, files=7), boards + 1
            start_up = project.backlog("list")
            while True:
                with suppress(subprocess.TimeoutExpired):
                    project.run(timeout=start_up + chance.uniform(0, 1.5))
                    break
                killed += 1
            commits = Counter(git(project.folder, "log", "--format=%s", f"main..{DEFAULT}").splitlines())
            written = Counter(git(project.folder, "grep", "-h", ".", DEFAULT).splitlines())
            faults["lost"] += cards - min(len(commits), len(written))
            faults["doubled"] += max(commits.total() - len(commits), written.total() - len(written))
            faults["worktrees left"] += len(git(project.folder, "worktree", "list").splitlines()) - 1
    print(f"{killed} kills over {boards * cards} cards:", ", ".join(f"{n} {fault}" for fault, n in faults.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    kills(parser.parse_args().kills)
