"""Several processes that change the config at once."""

import tomllib

from watcher.common import paths
from watcher.config import edit
from watcher.frontends.cli import init_dialogue
from watcher.operations.init.inputs import InitFlags


def saved(table):
    return {row["name"]: row for row in tomllib.loads(paths.config_file().read_text())[table]}


def adding(name):
    return ("jobs", "add", name, "--when", "hourly", "--prompt", "x")


def test_no_concurrent_edit_is_lost(bench, world):
    bench.configure({"name": "old"}, {"name": "off"})
    commands = [
        *map(adding, ("a", "b", "c", "same", "same")),
        ("jobs", "remove", "old"),
        ("jobs", "disable", "off"),
        ("init", "--yes", "--no-telegram", "--session", "work"),
    ]
    started = [world.spawn(*command) for command in commands]
    [refused] = [each for each in started if each.process.wait()]
    assert "called 'same' already" in refused.output
    assert set(saved("jobs")) == {"a", "b", "c", "same", "off"} and saved("jobs")["off"]["enabled"] is False
    assert set(saved("sessions")) == {"work"}


def test_init_builds_on_what_was_saved_while_it_asked(world, monkeypatch):
    def meanwhile(*_):
        with edit.editing_config() as document:
            document["sessions"] = [{"name": "work", "cwd": "elsewhere"}]

    monkeypatch.setattr(init_dialogue, "_show_agents", meanwhile)
    init_dialogue.run_init(InitFlags(telegram=False, sessions=("work",), yes=True), world.socket, "")
    assert saved("sessions") == {"work": {"name": "work", "cwd": "elsewhere"}}
