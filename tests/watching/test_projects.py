"""`new` and `restart`, with the real watcher on a private tmux."""

import os
import shlex
import signal
import sys

import pytest

from tests.support.waiting import until
from tests.support.world import limit
from watcher.context import open_context
from watcher.store import starts

pytestmark = pytest.mark.slow


def project(world, puppet, name="api", folder="api", **more):
    (world.home / folder).mkdir(exist_ok=True)
    return {"name": name, "cwd": str(world.home / folder), "command": f"exec {puppet.command}", **more}


def panes(world, template="#{pane_id}"):
    return world.tmux("list-panes", "-a", "-F", template).split("\n")


def crash_alerts(telegram):
    return [each for each in telegram.sent if "was killed" in each["plain"] and "reply_parameters" not in each]


def crashed_in_a_shell(world, telegram=None, **options):
    agent = world.agent("work", shell=True, **options)
    world.watch(telegram, projects=[project(world, agent, folder=".")])
    world.wait_for_status("work", state="idle")
    return agent


def test_with_no_server_it_makes_one_and_the_prompt_is_typed_and_is_on_no_command_line(world):
    agent = world.puppet("api")
    world.watch(projects=[project(world, agent)])
    done = world.run("new", "api", "fix $(the) tests")
    assert done.stdout.startswith("Started api in a new window.\nYour prompt was submitted.\ntmux "), done
    assert (agent.prompts, agent.starts) == (["fix $(the) tests"], [[]])
    assert world.wait_for_status("api").cwd == str(world.home / "api")


def test_in_a_session_that_is_there_the_current_window_stays_and_attach_leads_to_the_new_one(world):
    old, new = world.agent("work"), world.puppet("work")
    world.watch(projects=[project(world, new, folder=".", session="work")])
    done = world.run("new", "api", "only for the new one")
    first, second = panes(world)
    assert old.pane == first and done.stdout.endswith(f"attach -t {second}\n")
    assert (old.prompts, new.prompts) == ([], ["only for the new one"])


@pytest.mark.parametrize("text", ["my app #1", "#{pid} #(touch x) #[a] ##[b] ##", 'it\'s "é字" $HOME a.b:c;', "-t ;"])
def test_names_and_folders_stay_text(world, text):
    agent = world.puppet("api")
    world.watch(projects=[project(world, agent, text, text)])
    for _ in ("a new session", "a new window"):
        assert world.run("new", "--", text).returncode == 0
    assert panes(world, "#{pane_current_path}") == [str(world.home / text)] * 2
    assert [name.replace("\\$", "$") for name in panes(world, "#{window_name}")] == [text] * 2
    assert len(set(panes(world, "#{session_id}"))) == 1


@pytest.mark.parametrize("session", ["work", "another"])
def test_promise_5_the_agent_gets_the_watchers_path_and_no_secret_that_the_server_holds(world, telegram, session):
    world.agent("work")
    world.tmux("set-environment", "-g", "TELEGRAM_BOT_TOKEN", telegram.token)
    world.tmux("set-environment", "-g", "PATH", "/nowhere")
    world.tmux("set-environment", "-t", "work", "COPY", f"bot{telegram.token}")
    agent, path = world.puppet(session), f"/opt/agents:{os.environ['PATH']}"
    world.watch(telegram, env={"PATH": path}, projects=[project(world, agent, session=session)])
    assert world.run("new", "api").returncode == 0
    environment = agent.logged("start")[0]["environment"]
    assert telegram.token not in str(environment) and environment["PATH"] == path


@pytest.mark.parametrize(
    ("change", "prompt", "said"),
    [
        ({}, "!rm -rf x", "shell"),
        ({"name": "web"}, "hello", "no project is called 'api'. The config lists: web"),
        ({"cwd": "/nonexistent"}, "hello", "/nonexistent, does not exist"),
        ({"command": "no-such-agent"}, "hello", "runs no-such-agent, which the watcher cannot find"),
        ({"command": "/nonexistent/claude -c"}, "hello", "reopens an older conversation"),
    ],
)
def test_a_refusal_starts_nothing_and_says_that_the_prompt_is_not_kept(world, change, prompt, said):
    world.agent("work")
    world.watch(projects=[project(world, world.puppet("api")) | change])
    done = world.run("new", "api", prompt)
    assert done.returncode == 1 and said in done.stderr and "not stored" in done.stderr
    assert len(panes(world)) == 1 and "No prompts" in world.run("queue", "list").stdout


def test_with_no_watcher_or_only_a_dry_run_nothing_starts_then_or_later(world):
    agent = world.puppet("api")
    world.watch(arguments=["--dry-run"], projects=[project(world, agent)])
    assert "no watcher is running (a dry run does not count)" in world.run("new", "api", "hello").stderr
    world.start_watcher()
    assert world.run("new", "api").returncode == 0
    assert (len(agent.starts), agent.prompts) == (1, [])


def test_a_watcher_of_named_sessions_refuses_until_it_is_told_to_watch_all(world):
    named, other, new = world.puppet("named"), world.agent("other"), world.puppet("api")
    tables = {"sessions": [{"name": "named", "command": f"exec {named.command}"}], "projects": [project(world, new)]}
    world.watch(**tables)
    assert "Set only_named = false" in world.run("new", "api").stderr
    world.configure(watch={"only_named": False}, **tables)
    world.wait_for_status(other.session, state="idle")
    assert world.run("new", "api").returncode == 0
    world.wait_for_status("named", state="idle")
    named.exit(1)
    until(lambda: len(named.starts) == 2)


@pytest.mark.parametrize("status", [0, 3])
def test_a_command_that_exits_at_once_keeps_the_prompt_for_a_restart_and_for_nobody_else(world, status):
    agent, flag = world.puppet("api"), world.home / "mended"
    # A busy tmux can reap a command before it has read its output, and then drops that.
    complain = "echo no login; until tmux capture-pane -p -t $TMUX_PANE | grep -q login; do :; done"
    command = f"if [ -e {flag} ]; then exec {agent.command}; else {complain}; exit {status}; fi"
    world.watch(projects=[project(world, agent, folder=".", command=command)])
    done = world.run("new", "api", "hello")
    assert done.returncode == 1 and "did not stay up" in done.stderr and "kept" in done.stderr
    assert ("no login" in done.stderr) == bool(status)

    world.kill_server()
    older = world.agent("api", session_id="older")
    world.wait_for_status("api", state="idle")
    flag.touch()
    assert "afresh" in world.run("restart", "api-1").stdout
    assert (agent.wait_for_prompts(1), agent.starts, older.prompts) == (["hello"], [[]], [])


def test_a_new_agent_inherits_neither_the_queue_nor_the_stop_of_one_that_has_gone(world):
    old, new = world.agent("api"), world.puppet("api")
    world.watch(projects=[project(world, new, folder=".")])
    old.turn(limit(3600))
    before = world.wait_for_status("api", state="limited")
    world.run("send", "api", "for the old one")
    world.kill_server()
    world.wait_for_status("api", state="gone")
    assert world.run("new", "api", "for the new one").returncode == 0
    assert new.prompts == ["for the new one"]
    assert [(each.id, each.queued) for each in world.statuses() if each.stopped] == [(before.id, 1)]


def test_the_bot_offers_the_projects_and_takes_a_name_with_spaces(world, telegram):
    agent = world.puppet("my app")
    world.watch(telegram)
    assert "[[projects]]" in telegram.ask("/new")["plain"]
    world.configure(telegram, projects=[project(world, agent, "my app")])
    offer = until(lambda: (answer := telegram.ask("/new"))["plain"].startswith("Start an agent") and answer)
    started = telegram.choose(offer, "my app")
    assert "It waits for a prompt" in started["plain"]
    assert telegram.ask("first", reply_to=started)["plain"] == "Submitted to my app."
    assert "Your prompt was submitted" in telegram.ask("/new My App second\nline")["plain"]
    assert agent.prompts == ["first", "second\nline"]
    assert "No agent has crashed or quit" in telegram.ask("/restart")["plain"]


def test_restart_reopens_it_once_with_its_stop_and_queue_and_leaves_the_shell_alone(world, telegram):
    agent = crashed_in_a_shell(world, telegram, session_id="abc")
    agent.turn(limit(4))
    before = world.wait_for_status("work", state="limited")
    world.run("send", "work", "then the docs")
    os.kill(agent.pid, signal.SIGKILL)
    alert = telegram.wait_for("crashed or was killed")
    assert "the resume after its usage limit and 1 queued prompt" in alert["plain"]
    shell = agent.screen()
    telegram.press(alert, "Restart")
    telegram.press(alert, "Restart")
    telegram.wait_for("Reopened the conversation of work")
    assert agent.wait_for_prompts(2) == ["continue", "then the docs"]
    assert "is running" in world.run("restart", "work").stderr
    assert agent.starts == [[], ["--resume", "abc"]] and agent.screen() == shell
    assert [(each.id, each.pane) for each in world.statuses()] == [(before.id, panes(world)[1])]

    os.kill(agent.pid, signal.SIGKILL)
    # The rest of the wording depends on whether tmux has marked the pane dead by the time of the look.
    second = until(lambda: crash_alerts(telegram)[1:])[0]
    assert "passed" in telegram.choose(alert, "Restart")["plain"]
    assert "Reopened" in telegram.choose(second, "Restart")["plain"] and len(agent.starts) == 3


def test_a_pane_that_dies_after_its_agent_makes_no_second_alert(world, telegram):
    agent = world.puppet("api", session_id="abc")
    # Job control puts the agent in front, and the shell outlives it until a key is pressed.
    command = shlex.join(["bash", "-c", f"set -m; {agent.command}; read -rn1; kill -9 $$"])
    world.watch(telegram, projects=[project(world, agent, command=f"exec {command}")])
    world.run("new", "api")
    pane = world.wait_for_status("api", state="idle").pane
    os.kill(agent.pid, signal.SIGKILL)
    telegram.wait_for("crashed or was killed")
    world.tmux("send-keys", "-t", pane, "x")
    until(lambda: "killed by a signal" in world.run("status").stdout)
    assert "api" in telegram.ask("/status")["plain"] and len(crash_alerts(telegram)) == 1


def test_restarts_at_the_same_moment_start_one_copy_which_goes_on_with_the_turn_that_was_cut_off(world):
    agent = crashed_in_a_shell(world, session_id="abc")
    agent.turn({"answer": "never", "work": 600})
    world.wait_for_status("work", state="working")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", can_restart=True)
    commands = [world.spawn("restart", "work") for _ in range(3)]
    assert sorted(each.process.wait(30) for each in commands) == [0, 1, 1]
    assert (agent.wait_for_prompts(1), len(agent.starts)) == (["continue"], 2)


def test_with_no_id_it_reopens_the_latest_only_if_that_must_be_its_own(world):
    agent = crashed_in_a_shell(world)
    agent.turn(limit(3600))
    world.wait_for_status("work", state="limited")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", can_restart=True)
    assert world.run("restart", "work").returncode == 0 and agent.starts[1] == ["--continue"]
    world.agent("neighbour")
    world.wait_for_status("neighbour", state="idle")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", can_restart=True)
    assert "no telling which conversation" in world.run("restart", "work").stderr


@pytest.mark.parametrize("change", [{"cwd": "/tmp"}, {"command": shlex.join([sys.executable, "/nonexistent/codex"])}])
def test_in_another_folder_or_with_another_agent_there_is_no_button(world, telegram, change):
    agent = world.agent("work", shell=True, session_id="abc")
    world.watch(telegram, projects=[project(world, agent, folder=".") | change])
    world.wait_for_status("work", state="idle")
    os.kill(agent.pid, signal.SIGKILL)
    assert "Restart" not in str(telegram.wait_for("start it again yourself"))
    assert "no project runs claude there" in world.run("restart", "work").stderr


def crashed_after_new(world, command="exec {}"):
    agent = world.puppet("api", session_id="abc")
    world.watch(projects=[project(world, agent, command=command.format(agent.command))])
    world.run("new", "api", "hello")
    world.wait_for_status("api", state="idle")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("api", can_restart=True)
    return agent


@pytest.mark.parametrize("command", ["{}; exec sh", "sh -c '{}'"])
def test_a_command_that_would_drop_the_conversations_id_is_not_run_again(world, command):
    agent = crashed_after_new(world, command)
    assert "would not pass on which conversation" in world.run("restart", "api").stderr
    world.configure(projects=[project(world, agent, command=f"""sh -c '{agent.command} "$@"' sh""")])
    until(lambda: world.run("restart", "api").returncode == 0)
    assert agent.starts == [[], ["--resume", "abc"]]


@pytest.mark.parametrize("change", [{"folder": "other"}, {"command": "/nonexistent/codex"}])
def test_a_conversation_does_not_follow_its_project_to_another_folder_or_agent(world, change):
    agent = crashed_after_new(world)
    world.configure(projects=[project(world, agent, **change)])
    world.wait_for_status("api", can_restart=False)
    assert "no project runs claude there" in world.run("restart", "api").stderr


def test_one_that_records_another_conversation_late_is_not_said_to_have_reopened_its_own(world):
    agent, stray = (
        world.agent("work", shell=True, session_id="abc"),
        world.puppet("stray", session_id="new", records_after=1),
    )
    world.watch(projects=[project(world, stray, folder=".")])
    world.wait_for_status("work", state="idle")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", can_restart=True)
    done = world.run("restart", "work")
    assert "reopen abc yourself" in done.stdout + done.stderr


def test_one_whose_command_leaves_the_projects_folder_is_restarted(world):
    agent = crashed_after_new(world, "cd .. && exec {}")
    assert "Reopened" in world.run("restart", "api").stdout and agent.starts[1] == ["--resume", "abc"]


def test_a_conversation_that_is_open_where_nothing_watches_gets_no_second_copy(world):
    agent = world.agent("work", shell=True, session_id="abc")
    world.watch(sessions=[{"name": "work", "command": "true"}], projects=[project(world, agent, folder=".")])
    world.wait_for_status("work", state="idle")
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", can_restart=True)
    by_hand = world.agent("unwatched", session_id="abc")
    assert f"open elsewhere, in process {by_hand.pid}" in world.run("restart", "work").stderr
    os.kill(by_hand.pid, signal.SIGKILL)
    until(lambda: world.run("restart", "work").returncode == 0)


def test_after_a_reboot_a_named_session_does_not_take_the_conversation_of_a_projects_agent(world):
    named, guest = world.puppet("work", session_id="own"), world.puppet("work", session_id="guest")
    sessions = [{"name": "work", "command": f"exec {named.command}", "cwd": str(world.home)}]
    watcher = world.watch(sessions=sessions, projects=[project(world, guest, folder=".", session="work")])
    world.wait_for_status("work", state="idle")
    world.run("new", "api")
    guest.turn(limit(3600))
    world.wait_for_status("api", state="limited")
    watcher.stop()
    world.kill_server()
    world.start_watcher()
    world.wait_for_status("api", can_restart=True)
    assert world.run("restart", "api").returncode == 0
    assert (named.starts, guest.starts) == ([[], []], [[], ["--resume", "guest"]])


def test_a_request_that_a_frozen_watcher_missed_does_not_start_anything_later(world):
    agent = world.puppet("api")
    watcher = world.watch(projects=[project(world, agent)])
    until(lambda: "No watcher" not in (done := world.run("status")).stdout + done.stderr)
    watcher.process.send_signal(signal.SIGSTOP)
    assert "nothing was started" in world.run("new", "api", "hello").stderr
    watcher.process.send_signal(signal.SIGCONT)
    assert world.run("new", "api").returncode == 0
    assert (len(agent.starts), agent.prompts) == (1, [])


def test_a_request_that_the_watcher_took_and_never_answered_is_not_called_refused(world):
    watcher = world.watch(projects=[project(world, world.puppet("api"))])
    until(lambda: "No watcher" not in (done := world.run("status")).stdout + done.stderr)
    watcher.process.send_signal(signal.SIGSTOP)
    command = world.spawn("new", "api", "hello")
    with open_context() as context:
        [number] = until(lambda: starts.waiting(context.db, world.socket))
        starts.take(context.db, number)
    assert command.process.wait(60) == 1 and "may yet start" in command.output and "not stored" not in command.output


def test_doctor_names_what_new_would_refuse(world):
    listed = [{"name": "api", "cwd": "/nonexistent", "command": "/nonexistent/claude --continue; sh"}]
    world.configure(sessions=[{"name": "work", "command": "true"}], projects=listed)
    said = " ".join(world.run("doctor").stdout.split())
    for finding in ("does not exist", "is not found", "only_named = false", "reopens an older", "cannot add arguments"):
        assert finding in said
