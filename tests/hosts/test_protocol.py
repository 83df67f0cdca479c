"""What a host sends is bounded and stays text, and a hub can ask for only so much."""

import asyncio
import importlib
import json
import math
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.hosts.bench import Bench
from tests.support.waiting import eventually
from watcher.common.errors import UserError
from watcher.common.phrases import JOINED, phrase
from watcher.common.times import local_time
from watcher.hosts import mirror, protocol, rewriting
from watcher.hosts.protocol import AgentChanged, UpToDate
from watcher.hosts.rewriting import Arrival
from watcher.operations import agents, health, notes, remote, wire
from watcher.operations.calls import OPERATIONS
from watcher.policy.actions import Choice
from watcher.store import statuses, watchers
from watcher.store.hosts import Overview
from watcher.wording import say

NASTY = "a\x1b]0;title\x07\x1b[2J\r\n<b>'; touch x; '$(id)`id`\x00\x9b"


@pytest.fixture
async def hub(home, monkeypatch):
    bench = Bench(home, monkeypatch)
    bench.machine("good")
    await bench.start(far="far", good="good")
    await asyncio.gather(bench.linked(), bench.linked("good"))
    yield bench
    await bench.close()


def lists(hub, **fields):
    status = replace(statuses.list_agents(hub.far.db)[0], **fields)
    hub.far.says(protocol.to_hub(AgentChanged(status=status)) + protocol.to_hub(UpToDate(overview=Overview(), left=())))


def nested(depth, inner="x"):
    return inner if depth == 0 else {"code": "host_alert.why", "params": {"reason": nested(depth - 1, inner)}}


async def others_go_on(hub):
    hub.machines["good"].alert("is well")
    await hub.told("is well")
    await eventually(lambda: not hub.machines["good"].untaken)


def test_the_operations_of_a_link_take_no_path_command_or_key():
    taken = {name for each in protocol.OPERATIONS for name in wire.types_of(each)[0].model_fields}
    ids, times = {"agent_id", "prompt_id", "incident"}, {"at", "since", "until", "seconds"}
    choices = {"what", "mode", "answers", "now", "masked", "wants_answer", "most", "most_turns", "rows"}
    assert taken == ids | times | choices | {"text", "source", "target", "evidence", "earlier"}
    modules = {each.partition(".")[0] for each in protocol.OPERATIONS}
    assert not modules & {"alerts", "backlog", "jobs", "notes"} and "projects.new" not in protocol.OPERATIONS


def test_an_operation_on_an_agent_crosses_the_link_or_reads_the_copy():
    for module in wire.MODULES:
        importlib.import_module(f"watcher.operations.{module}")
    names = (name for name in OPERATIONS if name.partition(".")[0] in wire.MODULES)
    on_agents = {name for name in names if "agent_id" in wire.types_of(name)[0].model_fields}
    assert on_agents - protocol.OPERATIONS == {"agents.by_id", "queue.waiting"}


async def test_a_host_refuses_an_operation_that_is_not_listed(hub):
    with pytest.raises(UserError, match=r"notes\.write"):
        await remote.run(hub.context, hub.host(), notes.write("name", "value"))
    assert watchers.read_note(hub.far.db, "name") == ""


async def test_messages_that_cannot_be_read_are_passed_over(hub):
    def overview(*warnings):
        return {"kind": "up_to_date", "left": [], "overview": {"warnings": warnings}}

    for message in (
        b'{"kind"',
        b'{"kind":"agent","status":"\xff"}',
        b'{"kind":"pong","id":0,"now":NaN}',
        b'{"kind":"queue","prompts":' + b"[" * 100_000,
        {"kind": "of a later release"},
        overview("\ud800"),
        overview("x" * protocol.LONGEST_OTHER),
        overview(nested(60)),
        overview(*"x" * 10_000),
    ):
        with pytest.raises(ValueError):
            protocol.from_host(message if isinstance(message, bytes) else json.dumps(message).encode())
        hub.far.says(message)
    lists(hub, name="after")
    await eventually(lambda: hub.host().doubts)
    assert "cannot be read here" in say(hub.host().doubts[0]) and len(hub.far.logins) == 1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda hub: hub.far.says(b'{"kind":"response"' + b" " * (protocol.LONGEST + (1 << 17))), "more data than"),
        (lambda hub: [lists(hub, id=number) for number in range(5)], "more data than"),
        (lambda hub: lists(hub, id=2**70), "more data than"),
        (lambda hub: hub.far.says((b"y" * 99 + b"\n") * 4000), "keeps printing “yyy"),
        (lambda hub: hub.far.says(b"y" * 400_000), "keeps printing “yyy"),
    ],
    ids=["a long line", "many agents", "a huge id", "an endless banner", "one with no newline"],
)
async def test_a_host_that_sends_too_much_loses_only_its_own_link(hub, monkeypatch, fault, words):
    monkeypatch.setattr(mirror, "MOST_AGENTS", 3)
    fault(hub)
    await hub.lost(words)
    await others_go_on(hub)


@pytest.mark.slow
async def test_the_hub_goes_on_while_a_host_lists_a_great_deal(hub, monkeypatch):
    labelled, between_turns = [], [0]
    monkeypatch.setattr(rewriting, "label", lambda text: labelled.append(text) or text)
    status = replace(statuses.list_agents(hub.far.db)[0], other_names=("x",) * 5000)
    hub.far.says(b"".join(protocol.to_hub(AgentChanged(status=replace(status, id=each))) for each in range(20)))
    lists(hub, name="last")
    while len(labelled) < 100_000:
        before = len(labelled)
        await asyncio.sleep(0)
        between_turns.append(len(labelled) - before)
    assert max(between_turns) < 50_000


def test_a_result_that_is_nested_too_deeply_is_refused():
    body = json.dumps({"error": {"text": nested(60, [[]])}})
    with pytest.raises(UserError, match="the answer of far cannot be read"):
        remote.read_response(health.health(), body, Arrival("far", "far", 0))


def test_phrases_that_multiply_stay_short():
    doubling = "x" * 100_000
    for _ in range(22):
        doubling = phrase("backlog.retry_hint", card=doubling)
    spread = phrase(JOINED, separator=phrase("x", x="x" * 100_000), parts=("x",) * 1000)
    assert all(len(say(each)) < 1_000_000 for each in (doubling, spread))


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf, 1e300, -9e10, 1.1e9])
@pytest.mark.parametrize("clock_ahead", [0, 9e10])
def test_every_time_that_arrives_is_a_date(number, clock_ahead):
    arrived = Arrival("far", "far", clock_ahead)(phrase("any", at=number))
    assert local_time(arrived.params["at"]).year > 1900


async def test_every_field_of_an_agent_stays_text_and_the_attach_hint_one_word(hub):
    words = ("name", "session", "pane", "socket", "agent", "cwd", "why", "evidence", "attach", "branch", "topic")
    lists(hub, **dict.fromkeys((*words, "host", "via", "reserve_reason"), NASTY))
    await others_go_on(hub)
    status = await hub.run(agents.by_id(hub.far.agent.id))
    assert (status.host, status.via) == ("far", "far") and status.name.startswith("far/a")
    assert all(getattr(status, name).replace("\n", "").isprintable() for name in (*words, "reserve_reason"))
    script = f"ssh() {{ echo $#; }}; {status.attach}"
    assert shell(script) == "3\n"


async def test_an_alert_cannot_pose_as_another_hosts_or_have_endless_buttons(hub):
    hub.far.alert(NASTY, host="good", command=NASTY, choices=(next(iter(Choice)),) * 500)
    message = await hub.told("work on far: a")
    assert len(message.buttons) == 1 and "\x1b" not in repr(message).encode().decode("unicode_escape")
    assert shell(f"ssh() {{ echo $#; }}; {message.command}") == "3\n"


def shell(script):
    return subprocess.run(["sh", "-c", script], cwd=Path.home(), capture_output=True, text=True, check=True).stdout
