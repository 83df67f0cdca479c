"""A hub's dashboard in headless Chromium."""

import pytest

from tests.hosts.conftest import machines as machines
from tests.real.test_dashboard import serve
from tests.support.world import limit

pytestmark = pytest.mark.real


def test_a_hosts_agent_has_its_screen_and_its_day_until_the_host_is_lost(world, machines, page, expect):
    far = machines("buildserver")
    world.agent("work")
    agent = far.agent("work")
    far.watch()
    page.goto(serve(world, hosts=[far.entry])[1])
    agent.turn(limit(3600))
    page.get_by_role("link", name="buildserver").click()
    expect(page.locator("#screen")).to_contain_text("usage limit reached")
    expect(page.locator("#events")).to_contain_text("usage limit reached")
    expect(page.locator("#timeline")).to_contain_text("buildserver/work")
    with far.down():
        expect(page.locator("#state")).to_have_text("Lost")
        expect(page.locator("#why")).to_contain_text("Host buildserver is lost; last known state: limited.")
        expect(page.locator("#events")).to_have_text("Not known until buildserver answers.")
        expect(page.locator("#continue")).to_have_attribute("aria-disabled", "true")
