"""A rule that no sample exercises is dead or shadowed."""

from detectors.stop_rules import STOP_RULES
from tests.detectors.samples import (
    DETECTORS,
    LABELS,
    NOW,
    WORDINGS,
    capture,
    claude_screen,
    claude_stopped,
    codex_screen,
    copilot_stopped,
    framed,
)
from tests.detectors.test_gateways import GATEWAY_WORDINGS, as_printed

FURTHER_SAMPLES = [
    ("claude", capture("claude_help"), "needs_input"),
    ("claude", capture("claude_odd"), "failed"),
    ("claude", claude_stopped("Ask the owner", box="\x1b[2mOnce fixed, send a message\x1b[0m"), "needs_input"),
    ("claude", claude_stopped("API Error: Rate limit reached"), "failed"),
    ("claude", claude_screen("❯ a\n\n✻ Pondering… (3s)", footer=""), "working"),
    ("claude", claude_stopped("You've reached your Fable limit"), "limited"),
    ("codex", codex_screen("■ exceeded retry limit, last status: 502 Bad Gateway"), "failed"),
    ("codex", capture("codex_status"), "needs_input"),
    ("copilot", copilot_stopped("You've reached the spending limit for this session."), "needs_input"),
    ("copilot", copilot_stopped("You are not licensed to use Copilot."), "needs_input"),
    ("copilot", f"╭{'─' * 40}╮\n│ Switch to auto mode?\n│ You've been rate limited\n╰{'─' * 40}╯\n", "limited"),
    ("gemini", capture("gemini_quiet_command"), "working"),
    ("opencode", capture("opencode_failed_500_120").replace("The server had an error", "Try again later"), "failed"),
    ("codex", codex_screen("• Working (1s • esc to interrupt)"), "working"),
]


def test_every_built_in_rule_decides_some_sample():
    samples = [(label["agent"], capture(name)) for name, label in LABELS.items()]
    samples += [(wording["agent"], framed(wording)) for wording in WORDINGS]
    samples += [(agent, screen) for agent, screen, _ in FURTHER_SAMPLES]
    samples += [("claude", claude_stopped(as_printed(wording))) for wording in GATEWAY_WORDINGS]
    fired = {(agent, DETECTORS[agent].read(screen, NOW).rule) for agent, screen in samples}

    own = {(name, rule.name) for name, each in DETECTORS.items() for rule in each.rules if rule not in STOP_RULES}
    assert own - fired == set()
    assert {rule.name for rule in STOP_RULES} - {rule for _, rule in fired} == set()


def test_further_samples_read_as_stated():
    for agent, screen, state in FURTHER_SAMPLES:
        assert DETECTORS[agent].read(screen, NOW).state == state, screen


def test_rule_names_are_unique_within_an_agent():
    for detector in DETECTORS.values():
        assert len({rule.name for rule in detector.rules}) == len(detector.rules)
