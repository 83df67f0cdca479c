import traceback

import pytest

from tests.config.conftest import TOKEN
from watcher.common import paths
from watcher.common.errors import UserError

URL = "https://hooks.example/services/Secret0123456789abcdefghijklm"
MISTAKES = {
    "[resume]\nmargn = 5": "[resume] margn: no such setting; did you mean margin?",
    "[telegarm]\nchat_id = 5": "telegarm: no such setting; did you mean telegram?",
    "[[sessions]]\nnam = 'a'": "[[sessions]] number 1 nam: no such setting; did you mean name?",
    "interval = '1s'": "interval: no such setting; it belongs under [watch]",
    "[watch]\nmargin = 5": "it belongs under [resume]",
    "TELEGRAM_CHAT_ID = 5": "in the file, that is [telegram] chat_id",
    "[resume]\nmargin = 'soon'": "[resume] margin: 'soon' is not a duration",
    "[resume]\nmargin = -5": "is not a duration",
    "[resume]\nmargin = 90s": 'go in quotes, like "90s"',
    "[resume]\nmargin = “90s”": "straight quotes",
    "[resume]\nmargin = 1\nmargin = 2": "in the file twice",
    "[resume]\nmax_per_day = false": "[resume] max_per_day: give a whole number, or leave it out",
    "[telegram]\nowners = true": "[telegram] owners: give a whole number",
    "[quota]\nreserve = true": "[quota] reserve: give a percentage",
    "[quota]\nreserve = '120%'": "[quota] reserve: give at most 100",
    "[watch]\ninterval = 0": "at least 50ms",
    "[[rules]]\nname = 'a'\nstate = 'limited'\npattern = '('": "[[rules]] number 1 pattern: missing )",
    '[[rules]]\npattern = "\\d+"': "single quotes",
    "[telegram]\ntoken = 'oops'\nchat_id = 1": "[telegram] token: this is not a bot token",
    f"[telegram]\ntoken = '{TOKEN}'": "no chat_id",
    "[sessions]\nname = 'a'": "double brackets",
    "sessions = ['a']": "under a [[sessions]] heading, with name =",
    "```toml\n[watch]\n```": "Markdown or shell",
    "export CLAUDE_SESSION=work": "Markdown or shell",
    "[[sessions]]\nname = ' '": "name: this is empty",
    "[[sessions]]\nname = 0": "put it in quotes",
    "[[sessions]]\nname = 'a'\n[[sessions]]\nname = 'a'": "'a' is taken",
    '"two\\nlines" = 1': "no such setting",
    "[watch]".encode("utf-16"): "save it as UTF-8",
    "# für".encode("cp1252"): "save it as UTF-8",
}


@pytest.mark.parametrize(("content", "said"), MISTAKES.items())
def test_a_mistake_is_one_line_with_its_place_and_cause(load, content, said):
    with pytest.raises(UserError) as raised:
        load(content)
    [line] = str(raised.value).splitlines()
    assert line.startswith(str(paths.config_file()))
    assert said in line


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("a = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("[watch.interval" + ".a" * 40_000 + "]", "nested too deeply"),
        ("[resume]\nmax_attempts = " + "9" * 5000, "thousands of digits"),
        ("[resume]\nmargin = 0x" + "f" * 5000, "thousands of digits"),
    ],
    ids=["brackets", "dots", "digits", "hex"],
)
def test_what_python_cannot_parse_or_print_is_one_line_too(load, content, said):
    with pytest.raises(UserError, match=said):
        load(content)


@pytest.mark.parametrize(
    ("variable", "value"),
    [("CHECK_INTERVAL_SECONDS", "soon"), ("LIMIT_REGEX", "("), ("TELEGRAM_BOT_TOKEN", "x"), ("CLAUDE_SESSION", "a:b")],
)
def test_a_bad_variable_is_blamed_and_not_the_file(load, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UserError, match=f"^{variable}: "):
        load("")


def test_the_watcher_exits_with_just_that_line(world):
    world.configure(resume={"margn": 5})
    done = world.run("watch")
    expected = f"panesitter: {paths.config_file()}: [resume] margn: no such setting; did you mean margin?\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", expected)


@pytest.mark.parametrize("secret", [TOKEN, URL])
@pytest.mark.parametrize(
    "template",
    [
        "[telegram]\ntoken = '{}'",
        "[telegram]\ntoken = '{} x'\nchat_id = 1",
        "[telegram]\ntoken = {}",
        "[telegram]\ntokn = '{}'",
        "[telegram]\nchat_id = '{}'",
        "[watch]\ndead_man_every = '{}'",
        "[alerts]\nquiet_hours = '{}'",
        "[[notify]]\nurl = ['{}']",
        "[[notify]]\nname = '{}'",
        "[[sessions]]\nname = '{}'",
        "notify = ['{}']",
        "'{}' = 1",
    ],
)
def test_no_error_holds_a_secret(load, template, secret):
    text = template.format(secret)
    with pytest.raises(UserError) as raised:
        load(text)
    shown = "".join(traceback.format_exception(raised.value))
    assert "AAtest" not in shown
    assert "Secret0" not in shown


def test_no_repr_holds_a_secret(load):
    config = load(f"[telegram]\ntoken='{TOKEN}'\nchat_id=1\n[watch]\ndead_man_url='{URL}'\n[[notify]]\nurl='{URL}'")
    assert "0123456789abc" not in f"{config} {config!r} {config.notify[0].label}"
