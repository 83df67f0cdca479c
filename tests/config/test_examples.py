import re
import tomllib
from pathlib import Path

from watcher.config.live import detectors_for
from watcher.config.load import VARIABLES, _keys_at
from watcher.config.model import Config

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples/config.toml").read_text(encoding="utf-8")
SETTINGS = {table: set(_keys_at((table,))) for table in Config.__struct_fields__ if table not in ("jobs", "backlogs")}


def test_the_example_states_the_real_defaults(load):
    assert load(EXAMPLE) == Config()


def test_the_example_shows_every_setting_with_a_value_that_works(load):
    text = re.sub(r"^#> ", "", EXAMPLE, flags=re.M)
    shown = {table: set(keys[0] if isinstance(keys, list) else keys) for table, keys in tomllib.loads(text).items()}
    assert shown == SETTINGS
    assert "parrot" in detectors_for(load(text)).detectors


def test_the_task_state_example_keeps_and_reads_one_file(load):
    config = load((ROOT / "examples/task-state.toml").read_bytes())
    assert "TASK_STATE.md" in config.sessions[0].boot_prompt
    assert "TASK_STATE.md" in config.settings_for("long-task").resume_text


def test_the_manual_has_every_setting_with_its_real_default_and_every_variable(load):
    manual = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^### `\[+(\w+)\]+`\n(.*?)(?=^#)", manual, re.M | re.S))
    for table, keys in SETTINGS.items():
        rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", sections[table], re.M))
        assert set(rows) == keys
        defaults = [f"{key} = {cell.strip('`')}" for key, cell in rows.items() if cell.startswith("`")]
        assert not defaults or load("\n".join([f"[{table}]", *defaults])) == Config()
    assert [name for name in VARIABLES if f"`{name}`" not in manual] == []
