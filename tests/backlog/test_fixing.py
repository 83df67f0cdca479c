"""Cards through their fixers and the gates, on real git."""

import time

import pytest

from tests.backlog.support import waits_for, writes
from tests.jobs.support import branches, git
from watcher.backlog import editing
from watcher.backlog.branch import DEFAULT

GATE = "! grep -r BROKEN src"


async def test_each_card_is_one_commit_and_the_checkout_is_untouched(project):
    project.plan(
        "- [ ] Alpha\n  keep `$(this)` {verbatim}\n- [x] Old\n- [ ] Beta\n  after: Old",
        Alpha={"shell": "echo a > a; git add a; git -c user.name=A -c user.email=a@b commit -qm Mine; echo b > b"},
        Beta=writes("c"),
    )
    (project.folder / "README").write_text("My edit\n")
    view = await project.run(GATE)
    assert (sorted(project.landed()), view.tally, view.all_landed) == (["Alpha", "Beta"], "2 of 2 cards landed", True)
    assert git(project.folder, "status", "--short", "--branch").splitlines() == ["## main", " M README"]
    assert (branches(project.folder), branches(project.remote), project.worktrees()) == (
        ["main", DEFAULT],
        ["main"],
        [],
    )
    [call] = project.calls("Alpha")
    assert call["prompt"].endswith("\nAlpha\n  keep `$(this)` {verbatim}") and "Beta" not in call["prompt"]
    assert call["arguments"] == ["-p", "--output-format", "stream-json", "--verbose"]


async def test_cards_that_share_a_file_take_turns_and_a_later_card_sees_what_it_waited_for(project):
    project.plan(
        "- [ ] Last (after: One, Two)\n- [ ] One (files: x)\n- [ ] Two (files: x; severity: high)",
        Last={"shell": "cp x y"},
        One=writes("x", "one"),
        Two=writes("x", "two"),
    )
    await project.run()
    assert (project.landed(), project.read("y"), len(project.claude.calls)) == (["Two", "One", "Last"], "two\none", 3)
    assert [alert.headline for alert in project.alerts()] == [
        "wave 1 is over: 2 of 2 cards landed",
        "wave 2 is over: 1 of 1 card landed",
        "the backlog's run has ended: 3 of 3 cards landed",
    ]


def side_by_side(project, quick, slow):
    """The second card starts from the same base as the first, and ends after that has landed."""
    started, ref = project.home / "started", project.folder / ".git/refs/heads" / DEFAULT
    return {
        "Quick": {"shell": f"{waits_for(started)}; {quick}"},
        "Slow": [{"shell": f"touch {started}; {waits_for(ref)}; {each}"} for each in slow],
    }


@pytest.mark.parametrize("slow", ["echo slow >> x", "[ -e x ] && echo slow >> x || { mkdir x; touch x/y; }"])
@pytest.mark.slow
async def test_changes_that_meet_are_done_again_on_the_newer_base(project, slow):
    project.plan("- [ ] Quick\n- [ ] Slow", **side_by_side(project, "echo quick >> x", [slow]))
    await project.run()
    assert (project.landed(), project.read("x"), project.worktrees()) == (["Quick", "Slow"], "quick\nslow", [])
    assert len({call["conversation"] for call in project.calls("Slow")}) == 2


@pytest.mark.slow
async def test_the_gates_run_on_the_tree_that_would_land(project):
    project.plan("- [ ] Quick\n- [ ] Slow", **side_by_side(project, "touch a", ["touch b", "[ -e a ] && mv b c"]))
    await project.run("! [ -e a -a -e b ]")
    assert project.landed() == ["Quick", "Slow"]
    assert git(project.folder, "ls-tree", "--name-only", DEFAULT).split() == [".gitignore", "README", "a", "c", "src"]


@pytest.mark.slow
async def test_a_red_gate_goes_back_to_the_conversation_and_then_parks_the_card(project):
    project.plan(
        "- [ ] Mended\n- [ ] Hopeless\n- [ ] Next (after: hopeless)",
        Next={},
        Mended=[writes("src/a", "BROKEN"), {"shell": "echo fine > src/a"}],
        Hopeless=writes("src/b", "BROKEN"),
    )
    view = await project.run(GATE)
    first, repair = project.calls("Mended")
    assert repair["arguments"][-2:] == ["--resume", first["conversation"]] and "src/a:BROKEN" in repair["prompt"]
    parked = project.cards["Hopeless"]
    assert (project.landed(), len(project.calls("Hopeless")), view.all_landed) == (["Mended"], 3, False)
    assert "is red" in parked.detail and "src/b:BROKEN" in parked.output
    assert view.tally == "1 of 3 cards landed, 1 parked, 1 waiting"

    await project.run()
    assert len(project.claude.calls) == 5
    (project.home / parked.attempt.worktree.path / "src/b").write_text("by hand\n")
    editing.retry(project.context.db, parked.id)
    await project.run()
    assert (project.read("src/b"), len(project.calls("Hopeless")), len(project.calls("Next"))) == ("by hand", 3, 1)


@pytest.mark.slow
async def test_gates_are_remembered_when_the_flag_is_left_out(project):
    project.plan("- [ ] Good", Good=writes("a"))
    await project.run(GATE, branch="night")
    project.plan("- [ ] Good\n- [ ] Bad", Bad=writes("src/b", "BROKEN"))
    await project.run()
    assert (project.landed("night"), project.states["Bad"]) == (["Good"], "parked")


@pytest.mark.parametrize("gate", ["false", "no-such-program"])
async def test_no_card_starts_on_a_base_that_does_not_pass(project, gate):
    project.plan("- [ ] One")
    view = await project.run(gate)
    assert (project.claude.calls, project.states, branches(project.folder)) == ([], {"One": "waiting"}, ["main"])
    assert "so no card was started" in view.status


async def test_a_gate_without_a_verdict_keeps_the_work_for_the_next_run(project):
    project.plan("- [ ] One", One=writes("a"))
    await project.run("[ ! -e a ] || no-such-program")
    assert (project.states, project.landed()) == ({"One": "unknown"}, [])
    await project.run("true")
    assert (project.landed(), len(project.claude.calls)) == (["One"], 1)


@pytest.mark.parametrize(
    ("card", "stray"),
    [
        ("One (files: a)", "touch other"),
        ("One (files: a)", "mv README a"),
        ("One", "mkdir .claude; touch .claude/settings.json"),
    ],
)
async def test_a_change_to_a_file_that_it_does_not_own_sends_the_card_back(project, card, stray):
    project.plan(f"- [ ] {card}", One=[{"shell": stray}, {"shell": "git reset -q --hard; git clean -qfd; touch a"}])
    await project.run()
    assert git(project.folder, "diff", "--name-only", "main", DEFAULT) == "a"
    assert "may not change" in project.calls("One")[1]["prompt"]


async def test_a_denial_parks_its_card_with_the_tool_named_and_the_others_go_on(project):
    project.plan(
        "- [ ] Denied\n- [ ] Idle\n- [ ] Fine",
        Denied=writes("a") | {"denied": "rm -rf build"},
        Idle={"answer": "It is so already."},
        Fine=writes("b"),
    )
    await project.run(workers=1)
    assert project.states == {"Denied": "parked", "Idle": "parked", "Fine": "landed"}
    assert project.cards["Idle"].output == "It is so already."
    assert "permission for Bash(rm -rf build)" in project.alerts()[-1].detail


@pytest.mark.slow
async def test_a_limit_pauses_the_run_and_the_card_goes_on_in_its_conversation(project):
    project.configure({"resume": {"margin": "0s", "fallback_wait": "100ms"}})
    reset = time.time() + 1
    project.plan("- [ ] One\n- [ ] Two", One=[writes("a") | {"limit": reset}, writes("a")], Two=writes("b"))
    await project.run(workers=1)
    first, second, _ = project.claude.calls
    assert second["conversation"] == first["conversation"] and time.time() >= reset
    assert (project.landed(), project.read("a")) == (["One", "Two"], "new\nnew")
    assert "usage limit" in project.alerts()[0].detail


async def test_a_conversation_that_is_gone_is_replaced_by_one_that_knows_the_task(project):
    gone = {"raw": "", "stderr": "No conversation found with session ID: x", "exit": 1}
    project.plan("- [ ] One", One=[writes("src/a", "BROKEN"), gone, {"shell": "echo fine > src/a"}])
    await project.run(GATE)
    last = project.claude.calls[-1]
    assert project.landed() == ["One"] and "--resume" not in last["arguments"] and "is red" in last["prompt"]


@pytest.mark.slow
async def test_an_outage_is_waited_out(project):
    project.configure({"resume": {"error_wait": "50ms", "fallback_wait": "100ms"}})
    down = [{"error": "API Error: 500 Internal server error"}] * 3
    project.plan("- One\n- Two\n- Six", **{name: [*down, writes(name)] for name in ("One", "Two", "Six")})
    assert (await project.run(workers=3)).all_landed


async def test_an_error_that_does_not_pass_ends_the_run_before_it_uses_up_the_board(project):
    project.plan("".join(f"- Card {n}\n" for n in range(5)), Card={"error": "Not logged in · Please run /login"})
    view = await project.run(workers=1)
    assert view.tally == "0 of 5 cards landed, 3 unknown, 2 waiting" and "Not logged in" in view.status


async def test_from_a_subfolder_files_and_gates_start_there(project):
    project.plan("- One (files: app.py)", One=writes("app.py"))
    await project.run("test -e app.py", folder=project.folder / "src")
    assert project.read("src/app.py") == "new"


async def test_ignored_files_are_kept_and_secrets_stay_out_of_the_commit(project):
    key = "sk-ant-api03-" + "aB3" * 20
    project.plan("- One", One={"shell": "touch a; echo kept > run.log", "answer": f"I used {key}"})
    await project.run()
    assert key not in git(project.folder, "log", DEFAULT)
    assert (project.home / project.cards["One"].detail.rpartition(" in ")[2] / "run.log").read_text() == "kept\n"
