"""tmux compiles `dialog_pattern` with the C library, in whatever locale its server has."""

import os
import re
import subprocess

import pytest

from detectors.custom import CustomAgent
from detectors.screen import plain_text
from tests.detectors.samples import DETECTORS, LABELS, capture


def grep(pattern, rows, locale):
    environment = {"PATH": os.environ["PATH"], "LC_ALL": locale}
    found = subprocess.run(
        ["grep", "-aE", pattern], input="\n".join(rows).encode(), env=environment, capture_output=True
    )
    return found.stdout.decode().split("\n")[:-1]


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
@pytest.mark.parametrize("agent", DETECTORS)
def test_it_means_the_same_as_a_posix_regex(agent, locale):
    pattern = DETECTORS[agent].dialog_pattern
    rows = [row for name in LABELS if name.startswith(agent) for row in plain_text(capture(name)).split("\n")]
    expected = [row for row in rows if re.search(pattern, row)]
    assert expected
    assert grep(pattern, rows, locale) == expected


@pytest.mark.parametrize("agent", DETECTORS)
def test_it_never_treats_a_wide_character_as_one_byte(agent):
    assert not re.search(r"\[[^\]]*[^\x00-\x7f][^\]]*\]|[^\x00-\x7f][?*+{]", DETECTORS[agent].dialog_pattern)


def test_a_custom_agents_sees_only_unanswered_questions():
    rows = ["Run it? [y/N] ", "Run it? (yes/no):", "Run it? [y/N] y", "> "]
    assert grep(CustomAgent("bot", "bot", "> ", ()).dialog_pattern, rows, "C") == rows[:2]
