"""A job's text is as it was written on this machine, and masked wherever it leaves."""

import pytest

from tests.jobs.support import branches, git, make_repository
from tests.jobs.test_commands import shown
from watcher.common import excerpts
from watcher.common.privacy import mask
from watcher.operations.jobs import list_runs

HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
KEY = "sk-ant-" + "Zq7x" * 8
TOKEN = "123456789:" + "Ab1" * 12


async def sent_away(bench):
    return str(bench.alerts()) + str(await bench.ask(list_runs()))


async def test_an_answer_is_masked_only_where_it_leaves(bench, claude, home):
    remote = make_repository(home / "project", {"app.txt": "fine\n"})
    claude.script({"shell": "touch work", "answer": f"{HASH} added {KEY}. Ours is {TOKEN}"})
    await bench.run(prompt=f"Find {KEY} and {TOKEN}", worktree=True, cwd="project", remote="origin")
    for text in (await shown("show", "job"), await shown("show", "--run", "1"), await shown("history", "--json")):
        assert f"{HASH} added {KEY}. Ours is [masked]" in text and TOKEN not in text
    assert f"Prompt: Find {KEY} and [masked]" in await shown("show", "job")
    assert TOKEN not in "".join(bench.context.db.iterdump())
    pushed = git(remote, "log", "--format=%B", *branches(remote))
    assert "added [masked]" in pushed and "Zq7x" not in pushed + await sent_away(bench)


@pytest.mark.parametrize(
    "step", [{"denied": f"deploy {KEY}"}, {"error": f"API Error: bad key {KEY}"}, {"raw": "", "stderr": KEY, "exit": 1}]
)
async def test_so_is_the_detail_of_a_failure(bench, claude, step):
    claude.script(step)
    await bench.run()
    assert KEY in await shown("show", "job") and "Zq7x" not in await sent_away(bench)


async def test_and_a_gates_output(bench, claude, home):
    make_repository(home / "project", {"key.txt": KEY})
    claude.script({"shell": "touch work"})
    await bench.run(worktree=True, cwd="project", verify="test ! -f work || ! cat key.txt", verify_rounds=1)
    assert KEY in await shown("show", "job") and "Zq7x" not in await sent_away(bench) + claude.calls[1]["prompt"]


@pytest.mark.parametrize(("field", "length"), [("answer", 2500), ("answer", 4000), ("denied", 120), ("error", 2000)])
async def test_a_key_that_lies_across_a_cut_does_not_leave(bench, claude, field, length):
    claude.script({field: f"{'.' * (length - 16)} {KEY} and more"})
    await bench.run()
    assert "Zq7x" not in await sent_away(bench)


@pytest.mark.parametrize("cut", [excerpts.head, excerpts.tail])
@pytest.mark.parametrize("secret", [KEY, "password=Zq7xhunter", "https://me:Zq7xhunter@host/", TOKEN])
def test_no_cut_uncovers_a_secret(cut, secret):
    text = f"{'plain words ' * 9}{secret} {'plain words ' * 9}"
    for length in range(len(text) + 1):
        excerpt = cut(text, length)
        assert len(excerpt) <= length + 1 and "Ab1" not in excerpt
        assert not set("Zq7") & set(mask(excerpt))
    assert len(cut(text, 50)) == 51
