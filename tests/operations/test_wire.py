"""Every operation can cross to another machine, and comes back with what it would have given here."""

import json
import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

import watcher.operations
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.operations import agents, alerts, control, health, history, queue, report, screens, wire
from watcher.operations.calls import OPERATIONS, Call, Client
from watcher.operations.client import open_client
from watcher.policy.asks import Ask
from watcher.wording import WordedError, say

FOLDER = Path(watcher.operations.__file__).parent
KEY = "sk-abcdefghijklmnop0123456789"

for module in wire.MODULES:
    import_module(f"watcher.operations.{module}")


@dataclass
class WireClient:
    other_end: Client

    async def run(self, call):
        return wire.decode_response(call, await wire.respond(self.other_end, wire.encode_call(call)))


@pytest.fixture
def local():
    with open_client() as client:
        yield client


@pytest.fixture
def remote(local):
    return WireClient(local)


@pytest.fixture
def both(local, remote):
    async def run(call):
        result = await remote.run(call)
        assert result == await local.run(call)
        return result

    return run


def test_every_module_with_operations_is_served():
    have_some = {file.stem for file in FOLDER.rglob("*.py") if re.search(r"^@operation\nasync", file.read_text(), re.M)}
    assert have_some - {"calls"} == set(wire.MODULES)


@pytest.mark.parametrize("name", sorted(OPERATIONS))
def test_arguments_and_results_have_a_json_schema(name):
    arguments, result = wire.types_of(name)
    assert arguments.model_json_schema() and result.json_schema()


@pytest.mark.slow
async def test_calls_on_a_watched_agent(world, remote, both):
    puppet = world.agent("work")
    world.watch()
    world.wait_for_status("work", state="idle")
    [agent] = await both(agents.list_agents())
    assert (await both(health.health())).running

    puppet.script({"answer": f"It is {KEY}", "work": 0})
    sent = await remote.run(queue.send(agent.id, "héllo 字", "test", queue.SendMode.SEND))
    assert sent == queue.SendResult(queue.SendStatus.SUBMITTED, phrase("send.submitted", name="work"), prompt_id=1)
    assert puppet.prompts == ["héllo 字"]
    puppet.wait_for("It is")
    assert "It is [masked]" in (await both(screens.look(agent.id))).text
    first = await remote.run(screens.snapshot(agent.id))
    assert f"It is {'•' * len(KEY)}" in first.text
    assert (await remote.run(screens.snapshot(agent.id, first.stamp))).text is None

    assert (await both(control.ask(agent.id, Ask.PAUSE))).done
    [typed] = [entry for entry in await both(history.entries(0, "work")) if entry.kind == "keys"]
    assert say(typed.detail) == 'submit "héllo 字": a prompt from test'
    assert [lane.agent_id for lane in await both(report.timeline(0, typed.at))] == [agent.id]
    assert (await remote.run(report.report())).agents[0].lane.totals[report.Activity.IDLE] > 0
    assert (await both(queue.send(agent.id, "!ls", "test", queue.SendMode.SEND))).status is queue.SendStatus.REFUSED


async def test_an_ambiguous_name_keeps_its_phrase_and_candidates(stored_agent, local, remote):
    stored_agent("work", "%1"), stored_agent("work", "%2")
    errors = []
    for client in (local, remote):
        with pytest.raises(agents.AmbiguousAgentError) as caught:
            await client.run(agents.one("work"))
        errors.append((caught.value.text, caught.value.candidates))
    assert errors[0] == errors[1] and len(errors[0][1]) == 2
    with pytest.raises(WordedError) as caught:
        await remote.run(agents.by_id(0))
    assert caught.value.text == phrase("refusal.not_watched")


async def test_mutes_and_nothing_as_a_result(remote, both):
    assert await remote.run(alerts.mute("work", 60)) is None
    assert [mute.name for mute in await both(alerts.mutes())] == ["work"]


@pytest.mark.parametrize(
    ("sent", "refusal"),
    [
        ({"name": "agents.approve", "arguments": {}}, "no operation is called 'agents.approve'"),
        ({"name": "service.stop", "arguments": {}}, "no operation is called 'service.stop'"),
        ({"name": "agents.by_id", "arguments": {}}, "do not fit (agent_id: Field required)"),
        ({"name": "agents.by_id", "arguments": {"agent_id": KEY}}, "do not fit (agent_id: "),
        ({"name": "agents.list_agents", "arguments": {"context": 1}}, "do not fit (context: "),
        ({"name": "control.ask", "arguments": {"agent_id": 1, "what": "approve"}}, "do not fit (what: "),
        ([], "the request cannot be read"),
    ],
)
async def test_a_bad_request_is_refused_clearly(local, sent, refusal):
    response = await wire.respond(local, json.dumps(sent))
    with pytest.raises(UserError, match=re.escape(refusal)):
        wire.decode_response(agents.list_agents(), response)
    assert KEY not in response


@pytest.mark.parametrize("response", ["", "Welcome to the server!", "{}", '{"result": [1]}'])
def test_a_response_that_makes_no_sense_is_a_refusal(response):
    with pytest.raises(UserError, match=r"the response to agents\.list_agents cannot be read"):
        wire.decode_response(agents.list_agents(), response)


@pytest.mark.parametrize("call", [agents.one("\udcff"), Call("agents.one", {})])
def test_a_call_that_json_cannot_carry_is_refused_before_it_leaves(call):
    with pytest.raises(UserError, match=r"the arguments of agents\.one do not fit"):
        wire.encode_call(call)
