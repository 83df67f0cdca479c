"""Rules and agents from the config, and detectors from packages."""

import tomllib
from pathlib import Path

import pytest

from detectors import Blocker, Escape, Newest, State
from detectors.custom import CustomAgent
from detectors.registry import ENTRY_POINT_GROUP, load_detectors
from detectors.rules import Region, Rule, check_pattern
from tests.detectors.samples import DETECTORS, LABELS, NOW, capture, claude_screen, claude_stopped, moment_of, read

EXAMPLE = Path(__file__).parents[2] / "examples" / "custom_detector"
SLOW = r"(a|aa)+$"
SLOW_TEXT = "a" * 60 + "!"
QUOTA = Rule("quota", State.LIMITED, "out of juice")
BOT_RULES = [QUOTA, Rule("busy", State.WORKING, "thinking"), Rule("ask", State.NEEDS_INPUT, r"may I .*\?")]


def claude_with(*rules):
    return load_detectors([(None, rule) for rule in rules]).detectors["claude"]


def test_a_rule_names_a_new_limit_and_its_reset_is_read():
    reading = claude_with(QUOTA).read(claude_stopped("Out of JUICE until 3pm (UTC)"), NOW)
    assert (reading.state, reading.rule, reading.can_type) == (State.LIMITED, "quota", True)
    assert reading.reset_at == NOW.replace(hour=15)


def test_a_limit_rule_reads_answers_only_if_told_to():
    screen = claude_screen("❯ are we out of juice?\n\n● We are out of juice.")
    assert claude_with(QUOTA).read(screen, NOW).state is State.IDLE
    assert claude_with(Rule("q", State.LIMITED, "out of juice", Region.NEWEST)).read(screen, NOW).state is State.LIMITED


def test_a_permission_rule_forbids_both_the_paste_and_the_enter():
    detector = claude_with(Rule("ask", State.NEEDS_INPUT, "shall I deploy"))
    reading = detector.read(claude_screen("❯ a\n\n● Built.\n  Shall I deploy?"), NOW)
    assert (reading.state, reading.blocker, reading.evidence) == (State.NEEDS_INPUT, Blocker.DIALOG, "Shall I deploy?")
    assert not detector.holds_only(claude_screen("❯ a\n\n● Shall I deploy?", box="go", footer=""), "go")
    assert detector.holds_only(claude_screen("❯ a\n\n● Deployed.", box="go", footer=""), "go")


@pytest.mark.parametrize("state", State)
def test_a_rule_that_matches_everything_never_allows_typing_or_hides_a_dialog(state):
    ruled = load_detectors([(None, Rule("all", state, ".*", region)) for region in Region]).detectors
    for name, label in LABELS.items():
        if label["can_type"]:
            continue
        plain, reading = read(name), ruled[label["agent"]].read(capture(name), moment_of(label))
        assert not reading.can_type, name
        assert reading.escape in (plain.escape, Escape.UNSAFE), name
        if plain.blocker in (Blocker.DIALOG, Blocker.LIMIT_MENU):
            assert reading == plain, name


def test_a_slow_rule_times_out_and_is_reported():
    reading = claude_with(Rule("slow", State.LIMITED, SLOW), QUOTA).read(
        claude_stopped(f"Out of juice {SLOW_TEXT}"), NOW
    )
    assert reading.problems == ('rule "slow" timed out: simplify its pattern',)
    assert reading.rule == "quota"


def test_a_rule_applies_only_to_its_agent():
    detectors = load_detectors([("codex", QUOTA)]).detectors
    assert detectors["claude"].read(claude_stopped("Out of juice"), NOW).rule == "unknown-stop"
    assert (detectors["codex"].name, detectors["codex"].launch) == ("codex", DETECTORS["codex"].launch)


@pytest.mark.parametrize("pattern", ["(", "[a", "*", "", " ", "a{99999999}", "(?P<n>a)(?P=m)"])
def test_a_bad_pattern_is_refused_in_one_line(pattern):
    with pytest.raises(ValueError, match=r"\A.+\Z"):
        check_pattern(pattern)


def test_bad_config_names_its_cause():
    with pytest.raises(ValueError, match='unknown agent "clod": use one of claude'):
        load_detectors([("clod", QUOTA)])
    with pytest.raises(ValueError, match='rule "broken": missing'):
        load_detectors([(None, Rule("broken", State.LIMITED, "("))])
    with pytest.raises(ValueError, match='already an agent named "claude"'):
        load_detectors(agents=[CustomAgent("claude", "claude", ">", ())])
    with pytest.raises(ValueError, match='agent "bot": prompt: '):
        CustomAgent("bot", "bot", "(", ())


@pytest.fixture
def bot():
    agent = CustomAgent("bot", "bot|robot", "bot> ", BOT_RULES[1:])
    return load_detectors([("bot", QUOTA)], [agent]).detectors["bot"]


@pytest.mark.parametrize(
    ("screen", "state", "can_type"),
    [
        ("bot> hi\nHello.\nbot> \n\n", State.IDLE, True),
        ("Hello.\n╭────╮\n│ bot>      │\n╰────╯\n  model: big", State.IDLE, True),
        ("Hello.\nbot> \x1b[2mAsk anything\x1b[0m\n\x1b[2m? for help\x1b[0m", State.IDLE, True),
        ("bot> hi\nOut of juice.\nBack at 3pm.\nbot>", State.LIMITED, True),
        ("bot> hi\nOut of juice.\nbot> half a tho", State.LIMITED, False),
        ("bot> hi\nOut of juice.\nbot> again\nHello.\nbot>", State.IDLE, True),
        ("bot> hi\nthinking...", State.WORKING, False),
        ("bot> hi\nthinking...\nbot>", State.WORKING, False),
        ("bot> hi\nMay I delete it?\nbot>", State.NEEDS_INPUT, False),
        ("bot> hi\nMay I delete it?", State.NEEDS_INPUT, False),
        ("bot> hi\nDelete it? [y/N]\nbot>", State.NEEDS_INPUT, False),
        ("bot>\nDelete it? (Y)es/(N)o [Yes]:", State.NEEDS_INPUT, False),
        ("bot>\nDelete it?\n1. Yes\n2. No", State.NEEDS_INPUT, False),
        ("bot>\nPress a key to delete it", State.UNKNOWN, False),
        ("bot>\n─────\nPress a key to delete it", State.UNKNOWN, False),
        ("dev@box:~$", State.UNKNOWN, False),
    ],
)
def test_an_agent_from_the_config(bot, screen, state, can_type):
    reading = bot.read(screen, NOW)
    assert (reading.state, reading.can_type) == (state, can_type)


def test_a_custom_agents_whole_cycle(bot):
    limited = bot.read("bot> hi\nOut of juice.\nBack at 3pm.\nbot>", NOW)
    assert (limited.reset_at, limited.newest, limited.box_row) == (NOW.replace(hour=15), Newest.STOP, "bot>")
    assert bot.holds_only("Out of juice.\nbot> continue", "continue ")
    assert bot.holds_only("Out of juice.\nbot> carry on with the wo\nrk", "carry on with the work ")
    assert not bot.holds_only("Out of juice.\nbot> continue\nSure?", "continue ")
    assert bot.read("bot> continue\nDone.\nbot>", NOW).answer == "Done."


def test_a_custom_agent_is_found_by_its_whole_name(bot):
    assert bot.runs_as(["/usr/bin/robot"], "")
    assert bot.runs_as(["python3", "/opt/bot.py", "--fast"], "/usr/bin/python3")
    assert not bot.runs_as(["bottom"], "/usr/bin/bottom")
    assert not bot.runs_as(["vim", "bot"], "/usr/bin/vim")


def test_a_custom_agent_holds_when_its_patterns_time_out():
    slow_rule = CustomAgent("bot", "bot", "> ", [Rule("ask", State.NEEDS_INPUT, SLOW)])
    for agent in (slow_rule, CustomAgent("bot", "bot", f"> |{SLOW}", ())):
        reading = agent.read(f"{SLOW_TEXT}\n> ", NOW)
        assert not reading.can_type
        assert "timed out" in reading.problems[0]


def install(monkeypatch, folder, entries):
    """Put on the path what an installer would: the modules, and the entry points in a dist-info folder."""
    info = folder / "plug_in-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plug-in\nVersion: 1.0\n")
    lines = [f"[{ENTRY_POINT_GROUP}]", *(f"{name} = {target}" for name, target in entries.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.syspath_prepend(EXAMPLE)


def test_the_example_package_is_loaded_through_its_entry_point(monkeypatch, tmp_path):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    install(monkeypatch, tmp_path, project["entry-points"][ENTRY_POINT_GROUP])
    registry = load_detectors([("parrot", QUOTA)])
    parrot = registry.detectors["parrot"]

    assert registry.problems == ()
    assert parrot.runs_as(["parrot"], "")
    reading = parrot.read("parrot> fix it\n[quota] used up, resets at 3pm\nparrot> \n", NOW)
    assert (reading.state, reading.reset_at, reading.can_type) == (State.LIMITED, NOW.replace(hour=15), True)
    assert parrot.read("Out of juice\nparrot>", NOW).rule == "quota"
    assert not parrot.read("Out of juice\nDelete it? [y/n]", NOW).can_type
    assert parrot.holds_only("parrot> continue", "continue ")


def test_a_broken_plug_in_is_reported_and_the_rest_load(monkeypatch, tmp_path):
    entries = {"a": "no_such_module:X", "b": "builtins:dict", "c": "detectors.claude:ClaudeDetector"}
    install(monkeypatch, tmp_path, {**entries, "parrot": "parrot_detector:ParrotDetector"})
    registry = load_detectors()
    assert set(registry.detectors) == {*DETECTORS, "parrot"}
    causes = [problem.split(": ")[1] for problem in registry.problems]
    assert causes == ["ModuleNotFoundError", "TypeError", "ValueError"]


@pytest.mark.parametrize("name", ["opencode", "oc"])
def test_a_users_own_description_of_opencode_goes_before_the_built_in_one(name):
    own = CustomAgent(name, "opencode", "> ", [])
    detectors = load_detectors(agents=[own]).detectors
    assert next(each for each in detectors.values() if each.runs_as(["opencode"], "/bin/opencode")) is own
