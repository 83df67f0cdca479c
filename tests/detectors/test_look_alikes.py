"""Agents that draw much alike are told apart when only the screen says which one it is."""

import pytest

from detectors import State
from tests.detectors.samples import DETECTORS, NOW, capture
from watcher.operations.doctor.unserved import _shown_agent


@pytest.mark.parametrize(
    "name",
    [
        "copilot_idle_done_80",
        "copilot_frame_limit_80",
        "copilot_permission_120",
        "copilot_question_80",
        "claude_perm_bash",
        "claude_working_tool_running",
        "opencode_permission_120",
    ],
)
def test_doctor_names_the_agent_on_the_screen(name):
    assert _shown_agent(capture(name), DETECTORS.values()) == name.partition("_")[0]


def test_copilots_box_is_not_claude_codes():
    assert DETECTORS["claude"].read(capture("copilot_idle_done_80"), NOW).state is State.UNKNOWN
