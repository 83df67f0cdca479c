"""What a host's sentences tell the user to type must be right at the hub."""

import re

import pytest

from watcher.alerts.messages import summarise
from watcher.common.phrases import joined, phrase
from watcher.context import open_context
from watcher.hosts import relay
from watcher.hosts.rewriting import Arrival
from watcher.operations import answers, queue, remote, report, report_text
from watcher.policy.actions import Alert, Event
from watcher.store.deliveries import Delivery
from watcher.store.hosts import Host
from watcher.wording import WordedError, say
from watcher.wording.render import TABLES, has_local_command

ARRIVAL = Arrival("far", "me@far", 0, {"work"})
REACH_HOSTS = {"answer", "compact", "history", "plan", "queue", "report", "restart", "resume", "status"}


@pytest.mark.parametrize(
    ("there", "here"),
    [
        (phrase("backlog.retry_hint", card=3), "to go on, `panesitter backlog retry 3` (on far)."),
        (phrase("backlog.bot_hint", card=3), "to go on, `panesitter backlog retry 3` (on far)."),
        (phrase("job.answer_cut", run=7), "`panesitter jobs show --run 7` (on far) has"),
        (phrase("job.reserved.detail", share=92, window="week", name="work"), "`panesitter jobs run work` (on far)."),
        (phrase("in_doubt.detail", prompt=7), "`panesitter queue remove far/7`, or"),
        (phrase("report.need.resume", command="panesitter resume 'my work'"), "`panesitter resume far/'my work'`"),
        (phrase("report.need.attach", command="tmux attach -t work"), "ssh -t me@far 'tmux attach -t work'"),
        ("An agent's `panesitter log` {host}", "An agent's `panesitter log` {host}"),
    ],
)
def test_a_hint_works_at_the_hub_or_says_where_to_type_it(there, here):
    assert here in say(ARRIVAL(joined("\n", "First.", there)))


def test_every_command_in_a_sentence_is_known_to_be_of_one_kind_or_the_other():
    for code, entry in (item for table in TABLES for item in table.items()):
        assert has_local_command(code) or set(re.findall(r"`panesitter (\w+)", "".join(entry))) <= REACH_HOSTS, code


def test_a_report_says_where_a_hosts_cards_are():
    card = report.CardReport(3, "Dig", "parked", 0, "", "")
    board = report.BacklogReport("app", "/app", "main", "", (card,), None)
    text = say(report_text.whole(ARRIVAL(report.Report(0, 1, False, (), (), (), (), (board,), ())), "/resume"))
    assert "Backlog far/app" in text and "`panesitter backlog` on far" in text


def test_a_summary_names_a_history_that_holds_the_hosts_alerts():
    waited = [Delivery("telegram", Alert(Event.FINISHED, "finished", name="work", host=host)) for host in "ab"]
    body = summarise(waited, 0, silent=False).body
    assert "a/work: finished" in body and "`panesitter history HOST/AGENT`" in body


@pytest.mark.parametrize(("call", "in_doubt"), [(answers.last(1), False), (queue.clear(1), True)])
async def test_a_call_that_only_reads_is_not_said_to_have_been_done(monkeypatch, call, in_doubt):
    async def cut_off(*_):
        return relay.Outcome("cut_off")

    monkeypatch.setattr(relay, "ask", cut_off)
    with open_context() as context, pytest.raises(WordedError, match="far") as refusal:
        await remote.run(context, Host("far", "far", linked=True), call)
    assert ("may have been done" in str(refusal.value)) is in_doubt
