"""What `doctor` and the config say of hosts, each of which is a shell script here."""

import shlex

import pytest

from watcher import __version__
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.config.load import parse_config
from watcher.hosts import connection, protocol, ssh
from watcher.operations.doctor import check_hosts
from watcher.wording import say


def scripted(version=__version__, number=protocol.VERSION, ahead=0, running="true", before_pong=":"):
    body = f'{{\\"result\\":{{\\"running\\":{running},\\"warnings\\":[]}}}}'
    return f"""printf '\\npanesitter-link {number} {version} machine\\n'; id=0
        while read -r line; do
            case $line in
            *'"ping"'*) {before_pong}; printf '{{"kind":"pong","id":%s,"now":%s}}\\n' $id $(($(date +%s) + {ahead}));;
            *) printf '{{"kind":"response","id":%s,"body":"%s"}}\\n' $id {shlex.quote(body)};;
            esac; id=$((id + 1))
        done"""


@pytest.fixture
def doctor(world, monkeypatch):
    def run(*command):
        world.configure(hosts=[{"name": "far", "ssh": "me@far"}])
        monkeypatch.setattr(ssh, "link_command", lambda host: command)
        return "\n".join(say(each.text) for each in check_hosts.hosts(LiveConfig()))

    return run


FAULTS = {
    "none": (scripted(), "far answers through `ssh me@far`"),
    "a banner": (f"printf 'Welcome\\nhalf'; {scripted()}", "prints “Welcome”, which the link ignores"),
    "a binary banner": (f"printf '\\377\\033[2J\\000'; head -c 99999 /dev/zero; {scripted()}", "link ignores"),
    "an endless banner": ("yes $(printf %0200d 0)", "in its startup files, print only when it is interactive"),
    "an endless stderr": (f"yes >&2 & {scripted()}", "far answers"),
    "a clock ahead": (scripted(ahead=7220), "2h ahead of this one. Resumes go by it, so switch on time sync"),
    "a clock behind": (scripted(ahead=-7220), "2h behind"),
    "another release": (scripted("9.0"), "far has panesitter 9.0"),
    "an older protocol": (scripted("0.0", 0), "0.0, is too old"),
    "a newer protocol": (scripted("9.0", 99), "upgrade this one"),
    "no link command": ("echo \"Error: No such command 'link'.\" >&2; exit 2", "too old to be a host; upgrade it"),
    "no panesitter": ("exit 127", "install it, or give its path as `command`"),
    "no watcher": (scripted(running="false"), "Run `panesitter service install` there"),
    "a crash": (scripted(before_pong="[ $id = 0 ] || { echo Killed >&2; exit 1; }"), "the link ended with “Killed”"),
}


@pytest.mark.parametrize(("script", "words"), FAULTS.values(), ids=FAULTS)
def test_doctor_names_the_fault_with_its_fix(doctor, script, words):
    assert words in (said := doctor("sh", "-c", script)) and "\x1b" not in said


@pytest.mark.parametrize(
    ("script", "module", "wait", "words"),
    [
        ("read -r password", connection, "_GREETS_WITHIN", "`ssh me@far true` must return without asking"),
        (scripted(before_pong="[ $id = 0 ] || sleep 60"), check_hosts, "_PATIENCE", "stops answering"),
        (scripted(before_pong="sleep 0.06"), check_hosts, "_SLOW", "far is slow"),
    ],
    ids=["a question", "frozen", "slow"],
)
def test_doctor_does_not_wait_for_ever(doctor, monkeypatch, script, module, wait, words):
    monkeypatch.setattr(module, wait, 0.05)
    assert words in doctor("sh", "-c", script)


def test_doctor_names_a_missing_ssh(doctor):
    assert "install OpenSSH" in doctor("no-such-ssh")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ('[hosts]\nname = "a"\nssh = "a"', "[[hosts]]"),
        ('[[host]]\nname = "a"\nssh = "a"', "hosts"),
        ('hosts = ["me@server"]', "hosts"),
        ('[[hosts]]\nname = "a"', "ssh"),
        ('[[hosts]]\nname = "a"\nhost = "a"', "as `ssh`, give only"),
        ('[[hosts]]\nname = "a"\nssh = "a"\nport = 2222', "ssh://me@server:2222"),
        ('[[hosts]]\nname = "a"\nssh = "ssh me@server"', "give only the destination"),
        ('[[hosts]]\nname = "a"\nssh = "-p 2222 server"', "options go in ~/.ssh/config"),
        ('[[hosts]]\nname = "a"\nssh = "me@server:2222"', '"ssh://me@server:2222"'),
        ('[[hosts]]\nname = "a"\nssh = "me@server:~/code"', "give only the destination"),
        ('[[hosts]]\nname = "a"\nssh = ""', "ssh"),
        ('[[hosts]]\nname = "my server"\nssh = "a"', "give one word"),
        ('[[hosts]]\nname = "local"\nssh = "a"', "stands for this machine"),
        ('[[hosts]]\nname = "a"\nssh = "a"\ncommand = "panesitter link"', "leave out"),
        ('[[hosts]]\nname = "a"\nssh = "a"\n' * 2, "'a'"),
    ],
)
def test_a_mistyped_host_is_refused_with_the_fix(typed, words):
    with pytest.raises(UserError) as refusal:
        parse_config(typed)
    assert words in str(refusal.value)


@pytest.mark.parametrize("destination", ["server", "me@10.0.0.2", "me@fd00::2", "fe80::1%en0", "ssh://me@server:2222"])
def test_what_ssh_takes_as_a_destination_is_taken(destination):
    assert parse_config(f'[[hosts]]\nname = "a"\nssh = "{destination}"').hosts[0].ssh == destination
