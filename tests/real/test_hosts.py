"""A hub and its hosts, over real OpenSSH."""

import re
import signal
import socket
from pathlib import Path

import pytest

from tests.hosts.conftest import at_hub, known_at_hub
from tests.real.openssh import make_key
from tests.real.watching import sent_to, whole_minute
from tests.support.waiting import until
from tests.support.world import PANESITTER
from tests.web.visitor import free_port
from watcher.config.hosts import HostConfig
from watcher.hosts.connection import LinkError, connect
from watcher.hosts.ssh import link_command
from watcher.operations import agents
from watcher.wording import say

pytestmark = [pytest.mark.real, pytest.mark.timeout(240)]

MANUAL = (Path(__file__).parents[2] / "docs/hosts.md").read_text()


@pytest.fixture
def far(ssh):
    return ssh.machine("far")


def restrict(ssh, sshd):
    """Adds a key as the manual says. Returns the host's table."""
    options = re.search(r"^(restrict,.*) ssh-ed25519 AAAA", MANUAL, re.MULTILINE)[1]
    sshd.authorized_keys.write_text(f"{ssh.key}{options} {make_key(ssh.folder / 'panesitter')}")
    return {"name": "far", "ssh": "far", "identity_file": "~/.ssh/panesitter"}


async def failure(**keys):
    with pytest.raises(LinkError) as raised:
        async with connect(HostConfig.read({"name": "far", "ssh": "far"} | keys)):
            pass
    return say(raised.value.text)


def test_a_limit_on_the_far_side_is_told_resumed_and_answered_from_the_phone(lab, ssh, world, telegram):
    agent = lab.start(settings={"autoContinueAtUsageLimit": False})
    sshd = ssh.serve("far", lab.env)
    lab.spawn(*PANESITTER, "watch", "-S", lab.socket)
    world.watch(telegram, hosts=[restrict(ssh, sshd)])
    known_at_hub("far/app", 60, state="idle")
    agent.api.script({"limit": whole_minute(3600)})
    agent.say("refactor the parser")

    alert = sent_to(telegram, "app on far", "limit", 60)
    agent.api.script({"text": "The parser is refactored."}, {"text": "As you say."})
    telegram.choose(alert, "Resume now")
    agent.wait_for("The parser is refactored.")
    known_at_hub("far/app", 60, state="idle")
    reply = "Prüfe 字 🙂 <b> & \"double\" 'single' $(touch x) `id` $HOME;\n  - C:\\new\\table \\\\ \\\n~.\nEnter"
    telegram.ask(reply, reply_to=alert)
    agent.wait_for("As you say.")

    # Claude Code puts marks of its own around a long paste.
    got = [re.sub(r"\n*</?pasted_content id=.*>\n", "", request.text) for request in agent.api.requests]
    assert got == ["refactor the parser", "continue", reply]
    assert "SSH_ORIGINAL_COMMAND" in sshd.links()[0].environ()  # the restricted key was the one used
    assert not [*lab.home.rglob("x")]


def test_the_restricted_key_does_nothing_else(ssh, far):
    restrict(ssh, far.sshd)
    key = ("-i", ssh.folder / "panesitter")
    assert ssh.run(*key, "far", "touch made").stdout.split()[0] == "panesitter-link"
    assert ssh.run(*key, "far").stdout.split()[0] == "panesitter-link"
    assert not (far.home / "made").exists()
    assert "PTY allocation request failed" in ssh.run(*key, "-tt", "far").stderr
    assert "administratively prohibited" in ssh.run(*key, "-W", f"127.0.0.1:{far.sshd.port}", "far").stderr
    assert ssh.run("far", "echo $HOME").stdout == f"{far.home}\n"


@pytest.mark.parametrize("config", ["", "LogLevel QUIET"])
async def test_each_failure_is_named(ssh, far, config):
    ssh.configure(config, "Host closed", "HostName 127.0.0.1", f"Port {free_port()}")
    assert "Connection refused”; check that `ssh closed` works" in await failure(ssh="closed")
    far.sshd.program.write_text("#!/bin/sh\necho \"Error: No such command 'link'.\" >&2; exit 2")
    assert "too old" in await failure()
    far.sshd.program.unlink()
    assert "panesitter was not found" in await failure()
    assert "its path in authorized_keys" in await failure(**restrict(ssh, far.sshd))

    far.sshd.authorized_keys.write_text("")
    assert "refused the login" in await failure()
    assert f"refused the key {ssh.folder}/panesitter" in await failure(identity_file="~/.ssh/panesitter")
    far.sshd.authorized_keys.write_text((ssh.folder / "panesitter.pub").read_text())
    (ssh.folder / "panesitter").chmod(0o644)
    assert "chmod 600" in await failure(identity_file="~/.ssh/panesitter")
    assert "does not exist" in await failure(identity_file="~/.ssh/mistyped")

    ssh.known_hosts.write_text(f"[127.0.0.1]:{far.sshd.port} {ssh.key}")
    assert "host key has changed" in await failure()
    ssh.known_hosts.write_text("")
    assert "host key is not known" in await failure()
    assert ssh.known_hosts.read_text() == ""


async def test_what_the_users_config_does_for_a_login_is_not_done_for_a_link(ssh, far, home):
    port = free_port()
    ssh.configure(
        "RemoteCommand touch remote",
        "RequestTTY force",
        f"LocalForward {port} 127.0.0.1:{far.sshd.port}",
        f"ControlMaster auto\nControlPersist yes\nControlPath {home}/shared",
        f"PermitLocalCommand yes\nLocalCommand touch {home}/local",
    )
    async with connect(HostConfig.read(far.entry)):
        assert "SSH_TTY" not in far.sshd.links()[0].environ()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))
    assert not [each for each in (far.home / "remote", home / "shared", home / "local") if each.exists()]


async def test_a_shared_connection_that_is_open_is_used_and_left_open(ssh, far, home):
    ssh.configure(f"ControlMaster auto\nControlPersist 60\nControlPath {home}/shared")
    ssh.run("far", "true")
    far.sshd.authorized_keys.write_text("")
    async with connect(HostConfig.read(far.entry)):
        assert far.sshd.links()
    until(lambda: not far.sshd.links())
    assert ssh.run("-O", "exit", "far").returncode == 0


async def test_a_jump_host_asks_nothing_either(ssh, far, home, monkeypatch):
    jump = ssh.machine("jump").sshd
    ssh.configure("Host far", "ProxyJump jump")
    (home / "ask").write_text(f"#!/bin/sh\ntouch {home}/asked; echo no\n")
    (home / "ask").chmod(0o755)
    monkeypatch.setenv("SSH_ASKPASS", str(home / "ask"))
    monkeypatch.setenv("DISPLAY", ":99")
    ssh.known_hosts.write_text(ssh.known_hosts.read_text().replace(str(jump.port), "1"))
    assert "host key is not known" in await failure()
    assert not (home / "asked").exists()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_ssh_gets_no_token_and_ends_with_the_hub(ssh, far, world, telegram, ending):
    ssh.machine("jump")
    ssh.configure("Host far", "ProxyJump jump")
    far.agent("work")
    far.watch()
    secrets = {"TELEGRAM_BOT_TOKEN": telegram.token, "TELEGRAM_CHAT_ID": telegram.chat_id}
    hub = world.watch(env=secrets, telegram={"api_url": telegram.url}, hosts=[far.entry])
    known_at_hub("far/work", 60, state="idle")
    assert len(clients := ssh.clients()) == 2
    assert telegram.token not in str([(each.environ(), each.cmdline()) for each in clients])

    hub.stop(ending)
    until(lambda: not (ssh.clients() or far.sshd.links() or far.sshd.sessions()))


def test_ssh_is_told_to_end_by_itself_when_the_network_is_down(ssh, far):
    settings = ssh.run("-G", *link_command(HostConfig.read(far.entry))[1:]).stdout
    assert int(re.search(r"serveraliveinterval (\d+)", settings)[1]) > 0


def test_the_attach_hint_works_in_a_shell(ssh, far, world):
    far.agent(session := "it's a (test)")
    far.watch()
    world.watch(hosts=[far.entry])
    hint = until(lambda: [each.attach for each in at_hub(agents.list_agents())], 60)[0]
    world.tmux("new-session", "-d", "-s", "terminal", "sh -i")
    world.tmux("send-keys", "-t", "=terminal:", hint, "Enter")
    until(
        lambda: far.tmux("list-clients", "-F", "#{session_name}") == session,
        explain=lambda: world.tmux("capture-pane", "-p", "-t", "=terminal:"),
    )
