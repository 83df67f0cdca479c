"""The keys of examples/tmux.conf, and the UI's jump key, reach the agent when they are held."""

import pytest

from tests.real.installs import INSTALLS
from tests.real.test_rig import PERMISSION_TEXT


@pytest.mark.parametrize("install", INSTALLS, ids=str)
def test_promise_1_a_held_jump_key_answers_no_permission_dialog(lab, install):
    agent = lab.start(install)
    agent.api.script({"command": "touch made"}, {"text": "Left it."})
    agent.say("make the file")
    agent.wait_for(PERMISSION_TEXT[install.program])

    for key in "gggggGGGGG":
        agent.press(key)
    # Keys are taken in order, so once this has refused, those have had their chance.
    agent.press("Escape")
    agent.wait_for(PERMISSION_TEXT[install.program], gone=True)

    assert not (agent.folder / "made").exists()
