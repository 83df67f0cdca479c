"""Checklists as people write and save them."""

import os

import pytest

from watcher.backlog import checklist
from watcher.backlog.cards import Severity
from watcher.common.errors import UserError
from watcher.wording import say

CLEAN = """# Night

## API
- [ ] Add paging
  - use a cursor
  files: api/list.py
- [x] Done already

## Docs
- [ ] Describe paging
  after: Add paging
"""


@pytest.fixture
def read(home):
    def saved(text):
        (home / "tasks.md").write_bytes(text if isinstance(text, bytes) else text.encode())
        return checklist.read(home / "tasks.md")

    return saved


def titles(listed):
    return [task.title for task in listed.tasks]


def test_a_card_has_its_details_its_headings_and_what_it_waits_for(read):
    first, done, last = read(CLEAN).tasks
    assert (first.text, first.section) == ("Add paging\n  - use a cursor\n  files: api/list.py", "Night > API")
    assert (first.files, first.ticked, done.ticked) == (("api/list.py",), False, True)
    assert (last.section, last.after, last.line) == ("Night > Docs", (first.line,), 10)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        *(CLEAN.replace("- [", bullet) for bullet in ("* [", "+ [", "1. [", "-[", "[", "• [", "-\xa0[", "-\t[")),
        CLEAN.replace("[ ]", "[]").replace("[x]", "[X]"),
    ],
)
def test_as_it_is_saved_or_typed_it_gives_the_same_cards(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- One\n  - detail\n* Two", ["One", "Two"]),
        ("Intro\n\n    - [ ] One\n    - [ ] Two", ["One", "Two"]),
        ("- [ ] One\n\t- [ ] step\n\t- [x] step\n- [ ] Two", ["One", "Two"]),
        ("- [ ] One\n - detail\n- [ ] Two", ["One", "Two"]),
        ("- [ ] One\n - [ ] Two", ["One", "Two"]),
        ("- Group\n  - [ ] One\n  - [ ] Two", ["One", "Two"]),
        ("```\n- [ ] No\n```\n<!--\n- [ ] No\n-->\n%%\n- [ ] No\n%%\n\n- [ ] One\n- [ ]\n---", ["One"]),
        ("---\ntags:\n- night\n---\n- One", ["One"]),
        ("<details>\n- [ ] One\n- [ ] Two\n\n</details>", ["One", "Two"]),
        ("- [x](https://example.com) is down\n- [api] Two", ["[x](https://example.com) is down", "[api] Two"]),
        ("Tonight\n2. [ ] One\n  - detail\n\n  more\n3. [ ] Two", ["One", "Two"]),
        ("**API**\n- [ ] Test\n**CLI**\n- [ ] Test\nWeb:\n- [ ] Test\n\nApp\n---\n- [ ] Test", ["Test"] * 4),
        ("- [ ] One\n  ```\n  <!-- open\n  ```\n- [ ] Two\n  ```\n- [ ] Three", ["One", "Two", "Three"]),
        ("- [ ] One\n" + "".join("  " * n + "- deep\n" for n in range(1, 30)) + "- [ ] Two", ["One", "Two"]),
        ("- [!] One\n\ufeff- [ ](WIP) Two\n☐ Three", ["One", "(WIP) Two", "Three"]),
        ("- [ ] \x1b[31mOne\x07", ["[31mOne"]),
        ("- [ ] Fix open(file: str) and [file: x](docs/x.md)", ["Fix open(file: str) and [file: x](docs/x.md)"]),
        ("- [ ] One\n  Before: slow\n  After: quick\n  Depends on: None (can start)", ["One"]),
        ("# A\n- [ ] Test\n# B\n- [ ] Test", ["Test", "Test"]),
        ("- [ ] One\n  ```\n  - [ ] No\n  after: nothing known\n  ```", ["One"]),
        ("- [x] Old\n  after: long gone\n  severity: huge\n- [ ] One", ["Old", "One"]),
    ],
)
def test_what_is_a_card(read, text, expected):
    listed = read(text)
    assert (titles(listed), listed.notes) == (expected, [])


def test_a_card_keeps_what_runs_on_from_it_but_not_the_next_title(read):
    one, two = read("- [ ] One  \nwrapped\n```\ncode\n```\n**Phase 2** \nWhy.\n- Group\n  - [ ] Two").tasks
    assert (one.text, two.section) == ("One  \nwrapped\n```\ncode\n```", "Phase 2 > Group")


@pytest.mark.parametrize("done", ["- [✅] Old", "- [✔️] Old", "- ☑ Old", "- [ ] ~~Old~~", "- ~~Old~~", "- ✅ Old"])
def test_the_ways_to_tick(read, done):
    assert [task.ticked for task in read(done).tasks] == [True]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("- [ ] One\n- Two\n- Group\n  - [ ] Three\n# More\n- Four", "Lines 2, 6 have no checkbox"),
        ("- [ ] One\n\n> - [ ] Two\n\n| [ ] | Three |", "Lines 3, 5 are not cards"),
        ("- [x] Phase\n  - [x] One\n  - [ ] Two", "Line 3 is left out"),
        ("- [ ] One\n- [ ] One", "Line 2 repeats"),
    ],
)
def test_work_that_is_left_out_is_named(read, text, note):
    [told] = read(text).notes
    assert say(told).startswith(note)


def test_a_title_may_be_named_by_its_lead(read):
    *_, last = read("- **Task 1: Set up**\n- Task 2: Cut and paste\n- Go (after: Task 1 and task 2)").tasks
    assert last.after == (1, 2)


@pytest.mark.parametrize("start", ["- [", "[", "- A (id:", "```", "**"])
def test_a_very_long_line_is_read(read, start):
    assert read(f"- [ ] One\n\n# Rest\n- [x] Two\n\n{start}{' ' * 900_000}").tasks[0].title == "One"


def test_a_pipe_is_refused_without_waiting_for_it(home):
    os.mkfifo(home / "pipe")
    with pytest.raises(UserError, match="a pipe"):
        checklist.read(home / "pipe")


@pytest.mark.parametrize(
    "card",
    [
        "Fix it\n  files: a.py, src/b/\n  severity: high\n  after: base",
        "Fix it\n  - Files: `a.py` and `./src/b`\n  - Priority: P1\n  - Depends on: #base",
        "Fix it\n  - **files:** a.py src\\b\\\n  - **severity**: **High** (it crashes)\n  - blocked by: “Start, first”",
        "Fix it\n  files:\n  - a.py:12\n  - src/b (new)\n  - severity: high\n  - after:\n    - start, first",
        "Fix it\n  File: a.py, line 4\n  File: [b](src/b#L3)\n  Priority: 🔴 High\n  Depends on: base",
        "Fix it\n  Files:\n  - Modify: a.py\n  - `src/b` - call `go()`\n  severity：high\n  after: base",
        "Fix (files: a.py、src/b) (severity: high; after: base) it",
        "Fix it (files: a.py, src/b; severity: high; after: base)",
        "Fix it [files: a.py, src/b] [severity: high] (after: base)",
    ],
)
def test_the_ways_to_write_a_cards_fields(read, card):
    _, task = read(f"- [ ] Start, first (id: base)\n- [ ] {card}").tasks
    assert (task.title, task.files, task.severity, task.after) == ("Fix it", ("a.py", "src/b"), Severity.HIGH, (1,))
    assert task.text == card


def test_patterns_and_names_with_spaces_stay_whole(read):
    [task] = read("- [ ] One\n  files: **/*.py, __init__.py, docs/my notes.md, app/(shop)/[id].tsx").tasks
    assert task.files == ("**/*.py", "__init__.py", "docs/my notes.md", "app/(shop)/[id].tsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- [ ] A\n- [ ] B\n  after: Z", "line 3: it waits for 'Z', and no card"),
        ("- [ ] A\n- [ ] B\n  after: C\n- [ ] C\n  after: B", "line 2: the cards on lines 2, 4 wait for each other"),
        ("- [ ] A (after: A)", "line 1: this card waits for itself"),
        ("- [ ] A (id: x)\n- [ ] B (id: x)\n- [ ] C (after: x)", "line 3: .* several cards"),
        ("- [ ] A\n  severity: huge", "line 2: 'huge' is not a severity"),
        ("- [ ] A\n  files: ../secret", "line 2: '../secret' is not a plain path"),
        ("- [ ] A\n\n```\n- [ ] B\n", "line 3: this code block is never closed"),
        ("- [ ] A\n<!-- later\n- [ ] B\n", "line 2: this comment is never closed"),
        ("- [ ] A\n  Files: all that import it", "line 2: 'all that import it' is not a plain path"),
        ("- [ ] A\n  Files: `src/{a,b}.py`", "line 2: .* is not a plain path"),
        ("Only prose.", "has no cards"),
        ("- [ ] A\n- [ ] café".encode("cp1252"), "line 2: this is not UTF-8"),
        ("- [ ] A".encode("utf-16"), "line 1: this is not UTF-8"),
        ("- [ ] A".encode("utf-16-le"), "line 1: this is not UTF-8"),
        pytest.param("- [ ] A\n- [ ] " + "b" * 60_000, "line 2: this card is over 50,000", id="long card"),
        pytest.param("- [ ] A\n" + "b" * 2_000_000, "line 2: the file passes 1 MB", id="large file"),
        pytest.param("".join(f"- {n}\n" for n in range(2100)), "line 2001: the file passes 2,000", id="many cards"),
    ],
)
def test_a_file_that_cannot_be_run_is_refused_with_its_line(read, text, message):
    with pytest.raises(UserError, match=rf"tasks\.md, .*{message}"):
        read(text)


def test_without_boxes_what_is_under_done_is_done(read):
    listed = read("# Done means tested\n- One\n## ✅ Done\n- Two\n## Next\n- Three")
    assert [task.ticked for task in listed.tasks] == [False, True, False]
