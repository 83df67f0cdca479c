import pytest
from rich.pretty import pretty_repr

from tests.config.conftest import TOKEN
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.edit import editing_config
from watcher.config.load import VARIABLES, variables_in_effect
from watcher.config.model import Config

SAMPLE = f"""\
[telegram]
token = "{TOKEN}"
chat_id = "-100500"
[resume]
margin = "90s"
[[sessions]]
name = "工作 café"
cwd = "~/prøjekt"
boot_prompt = '''
one
two'''
"""
ENVIRONMENT = {
    "TELEGRAM_BOT_TOKEN": " 2:other\n",
    "TELEGRAM_CHAT_ID": "7",
    "CLAUDE_SESSION": "more",
    "CLAUDE_COMMAND": "codex",
    "CHECK_INTERVAL_SECONDS": "0.5",
    "LIMIT_FALLBACK_WAIT_SECONDS": "11",
    "POST_RESUME_COOLDOWN_SECONDS": "12",
    "CAPTURE_LINES": "13",
    "RESUME_COMMAND": "go on",
    "START_IF_MISSING": "0",
    "LIMIT_REGEX": "used up",
    "PERMISSION_REGEX": "may I",
}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[telegram]", "\ufeff[telegram]"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ('"-100500"', "-100500"),
        ('"-100500"', '" -100500 "'),
        (TOKEN, f" {TOKEN}\xa0\\n"),
        ('"90s"', "90"),
        ('"90s"', '"1 Min 30 sec"'),
        ("~/", ""),
        ("prøjekt", "prøjekt/ "),
    ],
)
def test_the_file_as_people_save_it(load, home, old, new):
    config = load(SAMPLE.replace(old, new))
    assert (config.telegram.token, config.telegram.chat_id, config.resume.margin) == (TOKEN, "-100500", 90)
    [session] = config.sessions
    assert (session.name, session.cwd, session.boot_prompt) == ("工作 café", home / "prøjekt", "one\ntwo")


def test_the_environment_wins(load, monkeypatch):
    assert set(ENVIRONMENT) == set(VARIABLES)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    text = "[watch]\ninterval = 9\ncommand = 'gemini'\nstart_if_missing = true\n" + SAMPLE
    config = load(text)
    watch, resume = config.watch, config.resume
    assert (config.telegram.token, config.telegram.chat_id) == ("2:other", "7")
    assert (watch.command, watch.interval, watch.capture_lines, watch.start_if_missing) == ("codex", 0.5, 13, False)
    assert (resume.fallback_wait, resume.cooldown, resume.text, resume.margin) == (11, 12, "go on", 90)
    assert [(rule.state, rule.pattern) for rule in config.rules] == [("limited", "used up"), ("needs_input", "may I")]
    assert [session.name for session in config.sessions] == ["工作 café", "more"]
    assert set(variables_in_effect(text)) == set(VARIABLES)


def test_an_empty_variable_is_not_set(load, monkeypatch):
    for name in VARIABLES:
        monkeypatch.setenv(name, "")
    assert load("") == Config()


def test_a_variable_that_repeats_the_file_has_no_effect(monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    monkeypatch.setenv("TELEGRAM_CHAT_ID", "-100500")
    monkeypatch.setenv("CLAUDE_SESSION", "工作 café")
    assert variables_in_effect(SAMPLE) == {}
    assert variables_in_effect(SAMPLE.replace("chat_id", "# ")) == {"TELEGRAM_CHAT_ID": "[telegram] chat_id"}


def test_an_edit_that_would_break_the_file_is_not_written(load):
    load(SAMPLE)
    with pytest.raises(UserError, match="not a duration"), editing_config() as document:
        document["resume"]["margin"] = "soon"
    assert [path.read_text(encoding="utf-8") for path in paths.config_file().parent.iterdir()] == [SAMPLE]


def test_no_repr_shows_a_secret(load):
    config = load(
        f'[telegram]\ntoken = "{TOKEN}"\nchat_id = 7\n[watch]\ndead_man_url = "https://a.example/hidden"\n'
        '[[notify]]\nurl = "ntfy://hidden"'
    )
    for shown in (repr(config), str(config), pretty_repr(config)):
        assert "chat_id='7'" in shown and TOKEN not in shown and "hidden" not in shown


@pytest.mark.parametrize(
    ("written", "meant"), [('"yes"', True), ('"ON"', True), ("1", True), ('"n"', False), ("0.0", False)]
)
def test_a_switch_may_be_a_word_or_a_number(load, written, meant):
    assert load(f"[resume]\ncompact = {written}").resume.compact is meant


@pytest.mark.parametrize("written", ["50", "50.0", '" 50 "', '"+50"', '"5_0"', '"50.00"'])
def test_a_whole_number_may_be_text_or_have_a_point(load, written):
    assert repr(load(f"[watch]\ncapture_lines = {written}").watch.capture_lines) == "50"


@pytest.mark.parametrize("written", ["12.5", "'12.5'", "'12.5%'", "' 12.5 % '"])
def test_a_percentage_may_be_quoted_and_have_its_sign(load, written):
    assert load(f"[quota]\nreserve = {written}").quota.reserve == 12.5
