"""Worktrees, headless turns and gates need no job, config or state. `tests/jobs/` covers their details."""

from pathlib import Path

from tests.jobs.support import FakeClaude, git, make_repository
from watcher.common import paths
from watcher.work import worktrees
from watcher.work.gates import Gates, first_failure
from watcher.work.headless import HeadlessAgent, TurnStatus, run_turn


async def test_a_turns_work_turns_a_gate_green_and_lands_on_a_branch(home):
    project, claude, gates = home / "project", FakeClaude(home / "fake"), Gates(("grep -q fixed app.txt",), 30)
    make_repository(project, {"app.txt": "broken\n"})
    claude.script({"shell": "echo fixed > app.txt"})
    worktree = await worktrees.plan(project, "HEAD", "card", "cards/one")
    assert (await first_failure(gates, worktree, worktree.base)).red
    await worktrees.create(worktree)
    turn = await run_turn(HeadlessAgent((claude.path,), 30), Path(worktree.path), "Fix it")
    commit = await worktrees.snapshot(worktree, "Fix it")
    assert turn.status is TurnStatus.OK and await first_failure(gates, worktree, commit) is None
    await worktrees.put_on_branch(worktree, commit)
    await worktrees.remove(worktree)
    assert git(project, "show", "cards/one:app.txt") == "fixed"
    assert not paths.state_file().exists()
