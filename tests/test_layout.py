"""The import directions of docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = [file for package in ("watcher", "detectors", "notifiers") for file in (ROOT / package).rglob("*.py")]
MAY_IMPORT = {
    "detectors": (),
    "notifiers": (),
    "watcher.common": ("detectors",),
    "watcher.policy": ("detectors", "watcher.common"),
}


def module_name(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts)


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(of, among=""):
    files = (file for file in SOURCES if module_name(file).startswith(among))
    return {module_name(file) for file in files if any(re.match(rf"(?:{of})\b", name) for name in imports(file))}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_what_lies_below_it(part):
    allowed = "|".join([part, *MAY_IMPORT[part], "watcher.__version__"])
    assert importers(f"(?!{allowed})(?:watcher|detectors|notifiers)", among=part) == set()


@pytest.mark.parametrize("part", ["detectors", "watcher.policy"])
def test_the_pure_parts_have_no_clock_and_no_io(part):
    assert importers("time|os|subprocess|asyncio|sqlite3|pathlib|socket", among=part) == set()


@pytest.mark.parametrize("part", ["telegram", "web", "cli"])
def test_front_ends_reach_the_state_and_the_panes_through_the_operations(part):
    edges = r"watcher\.(?:store|tmux\.(?:panes|sessions|keyboard))"
    assert importers(edges, among=f"watcher.frontends.{part}") == set()


def test_promise_1_only_the_keyboard_writes_to_a_pane():
    writes = re.compile(r"send-keys|send-prefix|paste-buffer|pipe-pane")
    writers = {module_name(file) for file in SOURCES if writes.search(file.read_text(encoding="utf-8"))}
    assert writers == {"watcher.tmux.keyboard"}
    on_a_private_server = "watcher.tmux.self_test"
    assert importers(r"watcher\.tmux\.keyboard") == {"watcher.loop.actor", on_a_private_server}
