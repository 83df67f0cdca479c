"""The folders and import directions of docs/architecture.md."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in ("watcher", "detectors", "notifiers")
    for file in (ROOT / package).rglob("*.py")
}
MAY_IMPORT = {
    "detectors": "",
    "notifiers": "",
    "common": "detectors",
    "policy": "detectors common",
    "wording": "common",
    "tmux": "detectors common policy",
    "store": "detectors common policy wording tmux",
    "config": "detectors notifiers common policy wording tmux store",
    "context": "common store config",
    "observe": "detectors common policy tmux store config",
    "alerts": "notifiers common policy wording store config",
    "service": "common tmux",
    "loop": "detectors notifiers common policy wording tmux store config observe alerts",
    "work": "detectors common policy wording store config context observe",
    "jobs": "detectors common policy wording store config context observe work",
    "backlog": "detectors common policy wording store config context work jobs",
    "hosts": "detectors common policy wording store config context alerts",
    "operations": (
        "detectors notifiers common policy wording tmux store config context observe alerts service loop jobs backlog"
        " hosts"
    ),
    "frontends": "detectors notifiers common policy wording config operations",
    "__main__": "frontends",
}


def part_of(module):
    return module.removeprefix("watcher.").partition(".")[0]


@cache
def nodes(module):
    return list(ast.walk(ast.parse(SOURCES[module].read_text(encoding="utf-8"))))


@cache
def imports(module):
    """Those inside functions, and those for the type checker, count too."""
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            found |= {name if (name := f"{node.module}.{each.name}") in SOURCES else node.module for each in node.names}
    return found


def importers(of, among=""):
    modules = (module for module in SOURCES if module.startswith(among))
    return {module for module in modules if any(re.match(rf"(?:{of})\b", name) for name in imports(module))}


def importers_of_name(name):
    froms = ((module, node) for module in SOURCES for node in nodes(module) if isinstance(node, ast.ImportFrom))
    return {module for module, node in froms if any(each.name == name for each in node.names)}


def test_every_folder_has_its_row_here_and_in_the_docs():
    assert {part_of(module) for module in SOURCES} - {"watcher"} == set(MAY_IMPORT)
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(?:watcher/)?(\w+)(?:/|\.py)` \|", page, re.MULTILINE) == list(MAY_IMPORT)[:-1]
    front_ends = {module.split(".")[2] for module in SOURCES if "frontends." in module}
    assert front_ends == {"cli", "telegram", "terminal", "web"}


@pytest.mark.parametrize("name", ["cli", "telegram", "terminal", "web"])
def test_only_the_cli_which_starts_them_imports_another_front_end(name):
    found = importers(rf"watcher\.frontends\.{name}", among="watcher.frontends.")
    assert {module.split(".")[2] for module in found} <= {name, "cli"}


def test_only_the_terminal_ui_imports_textual():
    assert importers("textual") == importers("textual", among="watcher.frontends.terminal")


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_what_its_row_lists(part):
    allowed = {part, "watcher", *MAY_IMPORT[part].split()}
    found = {(module, name) for module in SOURCES if part_of(module) == part for name in imports(module) & set(SOURCES)}
    assert {(module, name) for module, name in found if part_of(name) not in allowed} == set()


def test_no_parts_and_no_modules_import_each_other():
    TopologicalSorter({part: names.split() for part, names in MAY_IMPORT.items()}).prepare()
    order = TopologicalSorter({module: imports(module) & set(SOURCES) for module in SOURCES}).static_order()
    assert set(order) == set(SOURCES)


@pytest.mark.parametrize("part", ["detectors", "watcher.policy", "watcher.observe.merge"])
def test_the_pure_parts_have_no_clock_and_no_io(part):
    assert importers("time|os|subprocess|asyncio|sqlite3|pathlib|socket", among=part) == set()


def test_the_policy_holds_no_sentence():
    for module in (module for module in SOURCES if part_of(module) == "policy"):
        docstrings = {node.value for node in nodes(module) if isinstance(node, ast.Expr)}
        texts = (node.value for node in nodes(module) if isinstance(node, ast.Constant) and node not in docstrings)
        assert [text for text in texts if isinstance(text, str) and re.search(r"[a-z]+ [a-z]+", text)] == [], module


def test_promise_1_only_the_keyboard_writes_to_a_pane():
    writes = re.compile(r"send-keys|send-prefix|paste-buffer|pipe-pane")
    writers = {module for module, file in SOURCES.items() if writes.search(file.read_text(encoding="utf-8"))}
    assert writers == {"watcher.tmux.keyboard"}
    on_a_private_server = "watcher.tmux.self_test"
    assert importers(r"watcher\.tmux\.keyboard") == {"watcher.loop.actor", on_a_private_server}
