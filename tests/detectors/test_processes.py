import shlex

import pytest

from tests.detectors.samples import DETECTORS

NATIVE = "/home/dev/.local/share/claude/versions/2.1.358"
MODULES = "/usr/lib/node_modules"


@pytest.mark.parametrize(
    ("command", "executable", "agent"),
    [
        ("claude", NATIVE, "claude"),
        ("cc --continue", f"{NATIVE} (deleted)", "claude"),
        (f"{NATIVE} --resume 1", "", "claude"),
        (f"{MODULES}/@anthropic-ai/claude-code/bin/claude.exe", "", "claude"),
        (f"node --no-warnings {MODULES}/@anthropic-ai/claude-code/cli.js", "/usr/bin/node", "claude"),
        ("node -r ./hook.js /opt/homebrew/bin/claude", "/opt/homebrew/bin/node", "claude"),
        ("'claude      ' '' ''", "/usr/bin/node", "claude"),
        ("python3.12 -u /tmp/bin/claude", "/usr/bin/python3.12", "claude"),
        ("/Library/Frameworks/Python.app/Contents/MacOS/Python ./claude", "", "claude"),
        ("/bin/sh /usr/local/bin/claude 'update the docs'", "/bin/dash", "claude"),
        ("claude --name doctor", NATIVE, "claude"),
        ("claude -- -p", NATIVE, "claude"),
        ("claude --resume auth", NATIVE, "claude"),
        ("claude -r update", NATIVE, "claude"),
        ("claude -w plugins", NATIVE, "claude"),
        ("claude --add-dir src config", NATIVE, "claude"),
        ("claude --some-future-option doctor", NATIVE, "claude"),
        ("claude --name -p", NATIVE, "claude"),
        ("codex --local-provider cloud", "", "codex"),
        ("codex resume review", "", "codex"),
        ("gemini --resume mcp", "", "gemini"),
        ("gemini -e git hooks", "", "gemini"),
        ("claude --resume auth -p hello", NATIVE, None),
        ("claude --system-prompt '' -p hello", NATIVE, None),
        ("claude --dangerously-skip-permissions --model=opus mcp serve", NATIVE, None),
        (f"node {MODULES}/@openai/codex/bin/codex.js", "/usr/bin/node", "codex"),
        ("node /usr/bin/codex resume --last", "/usr/bin/node", "codex"),
        ("/opt/codex-aarch64-apple-darwin -p work", "", "codex"),
        ("node --max-old-space-size=8000 /usr/bin/gemini -m pro", "/usr/bin/node", "gemini"),
        ("opencode", f"{MODULES}/opencode-ai/bin/opencode.exe", "opencode"),
        (f"{MODULES}/opencode-ai/bin/.opencode --prompt run ~/app", "", "opencode"),
        ("opencode attach http://localhost:4096", "", "opencode"),
        ("opencode -m a/b run hello", "", None),
        ("opencode --print-logs serve", "", None),
        ("opencode acp", "", None),
        ("vim claude", "/usr/bin/vim", None),
        ("less claude", "/usr/bin/less", None),
        ("sh -c claude", "/bin/sh", None),
        ("-bash", "/bin/bash", None),
        ("python3 tool.py claude", "/usr/bin/python3", None),
        ("node /home/dev/claude/cli.js", "/usr/bin/node", None),
        ("claude-monitor", "/usr/bin/claude-monitor", None),
        ("rg TODO", NATIVE, None),
        ("claude -p hello", NATIVE, None),
        ("claude --model opus --print hello", NATIVE, None),
        ("claude mcp serve", NATIVE, None),
        ("codex -c a=b exec hello", "", None),
        ("codex app-server", "", None),
        ("codex -mgpt-5 exec hello", "", None),
        ("node /usr/bin/gemini --prompt=hello", "/usr/bin/node", None),
        ("gemini -p hello", "", None),
        ("node /usr/bin/copilot --resume update", "/usr/bin/node", "copilot"),
        (f"node {MODULES}/@github/copilot/npm-loader.js -i init", "/usr/bin/node", "copilot"),
        (f"{MODULES}/@github/copilot-linux-x64/copilot", "", "copilot"),
        ("/home/dev/.local/share/gh/copilot/copilot --continue", "", "copilot"),
        ("gh copilot suggest", "/usr/bin/gh", None),
        ("copilot --yolo -p hello", "", None),
        ("copilot --headless --stdio", "", None),
        ("copilot mcp list", "", None),
        ("copilot svc logs --follow", "/usr/local/bin/copilot", None),
        ("copilot-language-server --stdio", "", None),
        (f"node {MODULES}/@github/copilot-language-server/dist/language-server.js", "/usr/bin/node", None),
        ("", "", None),
    ],
)
def test_which_agent_a_process_is(command, executable, agent):
    found = [name for name, detector in DETECTORS.items() if detector.runs_as(shlex.split(command), executable)]
    assert found == ([agent] if agent else [])
