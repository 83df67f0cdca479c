"""A board stays right when its checklist, its repository or its branch is moved, and when a turn is cut off."""

import pytest

from tests.backlog.support import writes
from tests.jobs.support import git
from watcher.backlog import editing, store
from watcher.backlog.branch import DEFAULT

pytestmark = pytest.mark.slow


async def test_a_renamed_checklist_keeps_its_branch_and_gates_and_another_one_does_not_get_them(project):
    project.plan("- One", One=writes("a"))
    await project.run("test ! -e bad", branch="night")
    project.file = project.file.rename(project.home / "renamed.md")
    project.plan("- One\n- Two", Two=writes("b"))
    project.news.clear()
    await project.run()
    assert project.landed("night") == ["One", "Two"] and "Gates: test ! -e bad" in project.news
    project.file = project.file.rename(project.home / "other.md")
    project.plan("- Three", Three=writes("c"))
    await project.run()
    assert project.landed() == ["Three"]


async def test_a_moved_repository_keeps_its_board(project):
    project.file = project.folder / "tasks.md"
    project.plan("- One\n- Two", One=writes("a"), Two={"denied": "make"} | writes("b"))
    await project.run("test ! -e bad", branch="night")
    project.folder = project.folder.rename(project.home / "moved")
    project.file = project.folder / "tasks.md"
    project.plan("# A new heading\n- One\n  with a detail\n- Two", Two={})
    editing.retry(project.context.db, project.cards["Two"].id)
    project.news.clear()
    assert (await project.run()).all_landed, project.cards
    assert project.landed("night") == ["One", "Two"] and "Gates: test ! -e bad" in project.news
    assert git(project.folder, "show", "night:b") == "new"


@pytest.mark.parametrize(
    ("fate", "state"), [("squashed", "landed"), ("squashed with trailers", "landed"), ("discarded", "parked")]
)
async def test_a_deleted_branchs_card_counts_as_landed_only_if_its_work_is_found(project, fate, state):
    project.plan("- One\n- Two", One=writes("a", "one"), Two=writes("a", "two"))
    await project.run(workers=1)
    if fate != "discarded":
        git(project.folder, "merge", "-q", "--squash", DEFAULT)
    if fate == "squashed":
        git(project.folder, "commit", "-qm", "Both")
    (project.folder / "a").write_text("the user's own\n")
    git(project.folder, "add", "a")
    git(project.folder, "commit", "-q", *(["--no-edit"] if "trailers" in fate else ["-m", "Later"]))
    git(project.folder, "branch", "-D", DEFAULT)
    assert (await project.run()).all_landed is (state == "landed")
    assert project.states == {"One": state, "Two": state} and len(project.claude.calls) == 2
    if state == "parked":
        editing.retry(project.context.db, project.cards["One"].id)
        project.plan("- [ ] One\n- [x] Two", One=writes("a", "one"))
        assert (await project.run()).all_landed
        assert project.landed() == ["One"] and project.states["Two"] == "ticked"


@pytest.mark.parametrize(("step", "tokens"), [(writes("a"), 120), ({"shell": "kill -9 $PPID"}, 70)])
async def test_a_turns_tokens_count_once_even_if_it_is_killed(project, step, tokens):
    project.plan("- One", One={"early_tokens": 70} | step)
    await project.run()
    assert project.cards["One"].tokens == store.boards(project.context.db)[0].run.tokens == tokens
