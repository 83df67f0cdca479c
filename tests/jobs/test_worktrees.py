"""Worktrees and gates, with real git and real commands."""

import re
from pathlib import Path

import pytest

from tests.jobs.support import branches, git, make_repository
from tests.jobs.test_commands import shown
from watcher.work import worktrees

GATE = "if grep -n BUG app.txt; then echo in $PWD/app.txt; exit 1; fi"


@pytest.fixture
def project(home):
    make_repository(
        home / "project",
        {"app.txt": "fine\n", ".gitignore": "*.local\nout/\nnode_modules/\n", "lib/part.txt": "part\n"},
    )
    return home / "project"


@pytest.fixture
def remote(project):
    return project.with_name("remote.git")


@pytest.fixture
def run(bench, project):
    return lambda **settings: bench.run(**{"worktree": True, "cwd": str(project)} | settings)


def kept(result):
    return Path(re.search(r"worktree is kept at (.+)", result.detail)[1])


def left_behind():
    return list(worktrees.folder().iterdir())


def new_branch(folder):
    [branch] = set(branches(folder)) - {"main"}
    return branch


def checkout_of(project):
    return [git(project, *view) for view in (["status", "-sb"], ["diff"], ["diff", "--cached"], ["rev-parse", "HEAD"])]


async def test_changes_land_on_a_branch_and_the_checkout_is_untouched(run, claude, project, remote, monkeypatch):
    (project / "app.txt").write_text("staged\n")
    git(project, "add", "app.txt")
    (project / "app.txt").write_text("unsaved\n")
    before = checkout_of(project)
    claude.script({"shell": "echo new >added.txt; rm part.txt; git add -A", "answer": "--amend\nTidied."})
    with monkeypatch.context() as hook:
        hook.setenv("GIT_INDEX_FILE", str(project / ".git/index"))
        result = await run(cwd=str(project / "lib"), branch_prefix="bots/", verify="test -f ../app.txt")
    branch = new_branch(project)
    assert result.ok and branch in result.detail and branch.startswith("bots/job/")
    assert git(project, "diff", "--name-status", "main", branch) == "A\tlib/added.txt\nD\tlib/part.txt"
    assert git(project, "log", "-1", "--format=%B", branch) == "Run the job job\n\n--amend\nTidied."
    assert (checkout_of(project), branches(remote), left_behind()) == (before, ["main"], [])


async def test_a_mirror_remote_gets_only_the_branch(run, claude, project, remote):
    git(project, "config", "remote.origin.mirror", "true")
    git(project, "tag", "private")
    claude.script({"shell": "echo better >app.txt"})
    assert (await run(remote="origin")).ok
    assert (new_branch(remote), git(remote, "tag")) == (new_branch(project), "")


async def test_a_red_gate_goes_back_to_the_conversation_and_green_is_pushed(run, claude, project, remote):
    git(project, "config", "remote.origin.push", "refs/heads/*:refs/heads/elsewhere/*")
    commit = "git -c user.name=A -c user.email=a@b commit -qam Broken"
    claude.script({"shell": f"echo BUG >app.txt; {commit}"}, {"shell": "echo better >app.txt"})
    result = await run(verify=["touch artefact", GATE], remote="origin")
    first, second = claude.calls
    assert (result.status, result.tokens) == ("ok", 240) and "after 1 repair" in result.detail
    assert second["arguments"][-2:] == ["--resume", "conversation-0"] and second["cwd"] == first["cwd"]
    assert f"1:BUG\nin {first['cwd']}/app.txt" in second["prompt"]
    branch = new_branch(remote)
    assert branch == new_branch(project)
    assert (
        git(remote, "rev-parse", f"{branch}^") == git(remote, "rev-parse", "main") == git(project, "rev-parse", "main")
    )
    assert git(remote, "diff", "--name-only", "main", branch) == "app.txt"
    assert (git(remote, "show", f"{branch}:app.txt"), left_behind()) == ("better", [])


async def test_a_red_base_means_no_run(run, claude, project):
    result = await run(verify="echo broken already; false")
    assert result.status == "red" and "on the base" in result.detail and "broken already" in result.detail
    assert (claude.calls, branches(project), left_behind()) == ([], ["main"], [])


async def test_work_that_stays_red_is_kept_and_not_committed(run, bench, claude, project, remote):
    claude.script({"shell": "echo BUG >>app.txt"})
    result = await run(verify=GATE, verify_rounds=1, remote="origin")
    assert (result.status, len(claude.calls)) == ("red", 2)
    assert (kept(result) / "app.txt").read_text() == "fine\nBUG\nBUG\n"
    assert (git(project, "rev-list", "--count", "--all"), branches(remote)) == ("1", ["main"])
    assert str(kept(result)) in bench.alerts()[0].detail


@pytest.mark.parametrize(
    ("gate", "words"), [("sleep 60", "timed out"), ("./no-such-gate", "could not start"), ("kill -9 $$", "signal 9")]
)
async def test_a_gate_with_no_verdict_is_unknown(run, claude, project, gate, words):
    claude.script({"shell": "touch work"})
    result = await run(verify=f"test ! -f work || {gate}", verify_timeout="500ms")
    assert (result.status, len(claude.calls)) == ("unknown", 1) and words in result.detail
    assert left_behind() == [kept(result)] and (kept(result) / "work").exists()
    assert git(project, "rev-list", "--count", "--all") == "1"


@pytest.mark.parametrize(
    ("work", "gate"),
    [
        ("touch work helper.local", "test ! -f work || test -f helper.local"),
        ("echo BUG >app.txt", "echo fine >app.txt"),
    ],
    ids=["needs an ignored file", "mended by the gate"],
)
async def test_only_the_exact_tree_that_passed_is_committed(run, claude, project, work, gate):
    claude.script({"shell": work})
    assert (await run(verify=gate, verify_rounds=0)).status == "red"
    assert git(project, "rev-list", "--count", "--all") == "1"


async def test_no_change_leaves_nothing(run, project):
    result = await run(remote="origin")
    assert result.ok and "Nothing was changed" in result.detail
    assert (branches(project), left_behind()) == (["main"], [])


async def test_a_failed_push_keeps_the_commit_and_the_worktree(run, claude, project):
    claude.script({"shell": "touch work"})
    result = await run(remote="nowhere")
    assert result.status == "error" and "not pushed" in result.detail and kept(result).is_dir()
    assert git(project, "diff", "--name-only", "main", new_branch(project)) == "work"


async def test_a_repository_that_the_agent_made_inside_is_not_deleted(run, claude):
    commit = "git -c user.name=A -c user.email=a@b commit -qm x"
    claude.script({"shell": f"git init -q inner; cd inner; touch work; git add .; {commit}"})
    result = await run()
    assert not result.ok and (kept(result) / "inner/work").exists()


async def test_the_next_run_clears_away_only_worktrees_that_hold_nothing(run, bench, claude):
    claude.script({"error": "API Error: 500"}, {"shell": "touch work", "denied": "make"}, {})
    empty, denied = kept(await run()), await bench.run_again()
    assert (await bench.run_again()).ok and denied.status == "permission"
    assert left_behind() == [kept(denied)] != [empty]


async def test_a_limit_keeps_the_worktree_for_the_deferred_run(run, bench, claude, project):
    claude.script({"shell": "touch first", "limit": 4e9, "tokens": 900}, {"shell": "touch second"})
    assert kept(await run(verify="true")).is_dir()
    assert (await bench.run_again()).ok
    assert git(project, "diff", "--name-only", "main", new_branch(project)) == "first\nsecond"


async def test_no_repository_or_no_base_is_a_clear_failure(run, claude):
    assert "not a git repository" in (await run(cwd=str(claude.folder))).detail
    assert "has no commit called trunk" in (await run(base="trunk")).detail
    assert claude.calls == []


def write_hook(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


async def test_no_hook_touches_the_checkout_or_the_tree_under_test(run, claude, project):
    write_hook(project / ".git/hooks/pre-push", "echo formatted >app.txt")
    write_hook(project / ".git/hooks/post-checkout", "touch helper.local")
    before = checkout_of(project)
    claude.script({"shell": "touch work"})
    assert (await run(remote="origin")).ok and checkout_of(project) == before
    assert (await run(verify="test -f helper.local")).status == "red"


async def test_no_hook_that_the_agent_wrote_is_run(run, claude, project, home):
    git(project, "config", "core.hooksPath", ".hooks")
    for name in ("post-index-change", "reference-transaction", "pre-push"):
        write_hook(home / "hooks" / name, f"touch {home}/ran")
    claude.script({"shell": f"cp -r {home}/hooks .hooks"})
    assert (await run(remote="origin")).ok and not (home / "ran").exists()


async def test_the_remote_can_still_refuse_a_push(run, claude, remote):
    write_hook(remote / "hooks/pre-receive", "echo not today; exit 1")
    claude.script({"shell": "touch work"})
    assert "not today" in (await run(remote="origin")).detail and branches(remote) == ["main"]


async def test_large_files_are_uploaded_before_the_push(run, claude, project, remote, home, monkeypatch):
    write_hook(home / "bin/git-lfs", f'echo "$@" >{home}/asked; exit 1')
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    (project / ".git/lfs/objects").mkdir(parents=True)
    claude.script({"shell": "touch work"})
    assert "not pushed" in (await run(remote="origin")).detail and branches(remote) == ["main"]
    assert (home / "asked").read_text() == f"push origin refs/heads/{new_branch(project)}\n"


@pytest.mark.parametrize("afterwards", ["true", "touch other"])
async def test_commits_that_the_agent_checked_out_away_from_are_kept(run, claude, project, afterwards):
    commit = "git -c user.name=A -c user.email=a@b commit -qam Better"
    claude.script({"shell": f"echo better >app.txt; {commit}; git checkout -q --detach HEAD^; {afterwards}"})
    result = await run()
    assert result.status == "error" and kept(result).is_dir()
    assert git(project, "show", f"{new_branch(project)}:app.txt") == "better"


def kept_files(text):
    folder = Path(re.search(r"are kept in (.+)", text)[1])
    return folder, {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


CACHES = """mkdir -p node_modules/a out/__pycache__ out/env out/target
touch node_modules/a/a.js out/__pycache__/a.pyc out/env/pyvenv.cfg out/env/python out/target/CACHEDIR.TAG"""


@pytest.mark.parametrize("tracked", ["true", "echo better >app.txt"], ids=["no change", "landed"])
async def test_ignored_files_are_kept_with_the_run(run, bench, claude, tracked):
    ignored = "echo Findings >out/report.md; ln -s nowhere out/link; touch 'lib/é\n.local'; mkfifo out/pipe"
    claude.script({"shell": f"{CACHES}; {ignored}; {tracked}"}, {"shell": CACHES})
    result = await run()
    folder, files = kept_files(result.detail)
    assert result.ok and files == {"out/report.md", "out/link", "lib/é\n.local"} and left_behind() == []
    assert (folder / "out/report.md").read_text() == "Findings\n" and str(folder) in bench.alerts()[0].detail
    assert "kept" not in (await bench.run_again()).detail and left_behind() == []
    assert str(folder) in await shown("show", "job")


async def test_so_are_an_ignored_repository_and_files_in_the_folder_of_a_submodule(run, claude, project):
    git(project, "update-index", "--add", "--cacheinfo", f"160000,{git(project, 'rev-parse', 'HEAD')},vendor")
    git(project, "commit", "-qm", "Add a submodule")
    claude.script({"shell": "touch vendor/notes; git init -q out/inner"})
    folder, files = kept_files((await run()).detail)
    assert "vendor/notes" in files and git(folder / "out/inner", "rev-parse", "--git-dir") == ".git"


async def test_a_failed_runs_ignored_files_outlast_the_next_run(run, bench, claude):
    claude.script({"shell": "touch notes.local", "error": "API Error: 500"}, {})
    failed = await run()
    assert (await bench.run_again()).ok and (kept(failed) / "notes.local").exists()


@pytest.mark.parametrize("tracked", ["true", "touch work"], ids=["no change", "landed"])
async def test_the_worktree_stays_if_its_ignored_files_cannot_be_kept(run, claude, tracked):
    (worktrees.folder().parent / "kept").write_text("in the way")
    claude.script({"shell": f"touch notes.local; {tracked}"})
    result = await run()
    assert result.status == "error" and (kept(result) / "notes.local").exists()


def commit_in(folder, subject):
    git(folder, "commit", "-q", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "HEAD")


@pytest.mark.parametrize("how", ["name", "url", "stale", "other remote", "push url", "rewritten url"])
async def test_commits_that_the_job_did_not_make_are_not_published(run, claude, project, remote, home, how):
    private, other = commit_in(project, "Private"), home / "other.git"
    git(home, "clone", "-q", "--bare", project, other)
    match how:
        case "stale":
            git(project, "update-ref", "refs/remotes/origin/main", private)
        case "other remote":
            git(project, "remote", "add", "--fetch", "other", other)
        case "push url":
            git(project, "remote", "set-url", "origin", other)
            for url in (other, remote):
                git(project, "remote", "set-url", "--add", "--push", "origin", url)
        case "rewritten url":
            git(project, "config", f"url.{remote}.pushInsteadOf", other)
    claude.script({"shell": "touch work"})
    result = await run(remote={"url": f"file://{remote}", "rewritten url": str(other)}.get(how, "origin"))
    assert (branches(remote), branches(other), left_behind()) == (["main"], ["main"], [])
    assert not result.ok and "not pushed" in result.detail and "1 commit that the job did not make" in result.detail
    assert git(project, "rev-parse", f"{new_branch(project)}^") == private


@pytest.mark.parametrize("by_url", [False, True])
async def test_a_remote_that_has_moved_on_gets_the_branch_and_nothing_else(run, claude, project, remote, by_url):
    git(
        remote, "update-ref", "refs/heads/main", git(remote, "commit-tree", "main^{tree}", "-p", "main", "-m", "Theirs")
    )
    git(remote, "tag", "theirs", "main")
    git(project, "tag", "-am", "Private", "private")
    for setting in ("push.followTags", "fetch.prune", "fetch.pruneTags"):
        git(project, "config", setting, "true")
    git(project, "config", "push.recurseSubmodules", "only")
    before = git(project, "for-each-ref", "refs/remotes/origin/main", "refs/tags", "refs/heads/main")
    claude.script({"shell": "touch work"})
    assert (await run(remote=f"file://{remote}" if by_url else "origin")).ok
    assert (new_branch(remote), git(remote, "tag")) == (new_branch(project), "theirs")
    assert git(project, "for-each-ref", "refs/remotes/origin/main", "refs/tags", "refs/heads/main") == before
    assert not (project / ".git/FETCH_HEAD").exists()
