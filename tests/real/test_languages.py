"""Each language, from real Claude Code's limit to Telegram, and in a real browser."""

import time

import pytest

from tests.real.watching import prompts, run, status_of, watch
from tests.support.waiting import until
from tests.web.visitor import free_port

WORDS = {
    # The limit's alert, its button, the alert after the resume, and the state in `status`.
    "en": ("usage limit", "Resume now", "resumed", "limited"),
    "zh": ("用量上限", "立即恢复", "已恢复", "受限"),
    "ru": ("лимит", "Возобновить сейчас", "возобнов", "лимит"),
    "de": ("Nutzungslimit", "Jetzt fortsetzen", "fortgesetzt", "limitiert"),
    "fr": ("limite d'utilisation", "Reprendre maintenant", "repris", "limité"),
}


@pytest.mark.parametrize("language", WORDS)
def test_a_limit_is_told_and_resumed_in_the_language_chosen_while_the_watcher_runs(lab, telegram, language):
    limit, button, resumed, state = WORDS[language]
    agent = lab.start(settings={"autoContinueAtUsageLimit": False})
    watcher = watch(lab, telegram, ui={"language": "de" if language == "en" else "en"})
    telegram.wait_until(lambda: telegram.commands, 60, watcher.log.read_text)
    earlier_menu, config = list(telegram.commands), lab.home / ".config/panesitter/config.toml"
    config.write_text(config.read_text().replace('"de"' if language == "en" else '"en"', f'"{language}"'))
    telegram.wait_until(lambda: telegram.commands != earlier_menu, 60, watcher.log.read_text)

    agent.api.script({"limit": time.time() + 7200})
    agent.say("refactor the parser")
    alert = telegram.wait_for(limit, 60)
    assert "app" in alert["plain"].partition("\n")[0]
    assert state in run(lab, "status")
    until(lambda: status_of(lab, agent)["why"] == "will resume after the reset", 60)

    agent.api.script({"text": "The parser is refactored."})
    since = len(telegram.sent)
    telegram.press(alert, button)
    until(lambda: any(resumed in each["plain"].partition("\n")[0] for each in telegram.sent[since:]), 60)
    assert prompts(agent)[-1] == "continue"
    assert "text='hit a usage limit'" in watcher.log.read_text()


@pytest.mark.real
def test_an_open_dashboard_follows_the_language_with_its_plurals(world, page, expect):
    for name in ("one", "two"):
        world.agent(name)
    web = {"enabled": True, "port": free_port()}
    world.watch(web=web).wait_for("serving the dashboard")
    page.goto(world.run("web").stdout.strip())
    expect(page.locator("body")).to_contain_text("2 agents")
    world.configure(web=web, ui={"language": "ru"})
    expect(page.locator("html")).to_have_attribute("lang", "ru")
    expect(page.locator("body")).to_contain_text("2 агента")
