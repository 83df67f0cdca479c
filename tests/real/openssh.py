"""Our own OpenSSH: an sshd on loopback for each other machine, and an `ssh` that reads only a scratch config."""

import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from tests.real.lab import _AGENTS, _kill_tree, _require_isolation
from tests.support.machines import Machine
from tests.support.waiting import until
from tests.support.world import PANESITTER
from tests.web.visitor import free_port

_BIN = Path(_AGENTS or "", "openssh-10.5p1/bin")
# sshd wants a user of its own and /var/empty, and finds a login's home in passwd. Only it sees these mounts.
_MOUNTS = """set -e
mount --bind passwd /etc/passwd
mount -t tmpfs tmpfs var
for folder in /var/*/; do mkdir ".$folder"; mount --rbind "$folder" ".$folder"; done
mkdir -p var/empty
mount --rbind var /var
exec "$@"
"""


def make_key(path):
    """Returns its public half."""
    subprocess.run([_BIN / "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


def _script(path, command):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


class OpenSsh:
    """The user's side. Until `cleanup`, `ssh NAME` logs in to what `serve(NAME, ...)` has started."""

    def __init__(self, home, cleanup):
        _require_isolation()
        self.folder, self.programs, self._cleanup = home / ".ssh", home / "ssh-bin", cleanup
        self.folder.mkdir()
        self.known_hosts, self.key = self.folder / "known_hosts", make_key(self.folder / "usual")
        self._hosts = ""
        # ssh takes ~ from passwd, not from HOME.
        _script(self.programs / "ssh", [_BIN / "ssh", "-F", self.folder / "config"])
        cleanup.enter_context(patch.dict(os.environ, PATH=f"{self.programs}:{os.environ['PATH']}"))

    def configure(self, *lines):
        """These come first in the user's config."""
        ours = f"Host *\nUser me\nIdentityFile {self.folder}/usual\nUserKnownHostsFile {self.known_hosts}\n"
        (self.folder / "config").write_text("\n".join([*lines, self._hosts, ours]))

    def serve(self, name, variables):
        """A login has these variables, which must include HOME and TMUX_TMPDIR."""
        sshd = Sshd(self.folder / name, variables, self._cleanup)
        sshd.authorized_keys.write_text(self.key)
        with self.known_hosts.open("a") as known:
            known.write(f"[127.0.0.1]:{sshd.port} {sshd.host_key}")
        self._hosts += f"Host {name}\nHostName 127.0.0.1\nPort {sshd.port}\n"
        self.configure()
        return sshd

    def machine(self, name):
        """A Machine for stand-in agents, with its `sshd`."""
        machine = Machine(self.folder.parent / name, self._cleanup)
        machine.sshd = self.serve(name, machine.variables)
        return machine

    def run(self, *arguments):
        command = [self.programs / "ssh", *map(str, arguments)]
        return subprocess.run(command, input="", capture_output=True, text=True, timeout=60)

    def clients(self):
        return _running(lambda each: each.name() == "ssh" and str(self.folder / "config") in each.cmdline())


class Sshd:
    def __init__(self, folder, variables, cleanup):
        self.home = Path(variables["HOME"])
        assert variables["TMUX_TMPDIR"]
        (folder / "var").mkdir(parents=True)
        (self.home / ".ssh").mkdir()
        self.authorized_keys, self.program = self.home / ".ssh/authorized_keys", self.home / ".local/bin/panesitter"
        self.host_key, self.port, self.log = make_key(folder / "key"), free_port(), folder / "log"
        _script(self.program, PANESITTER)
        (folder / "passwd").write_text(f"me:*:0:0::{self.home}:/bin/bash\nsshd:*:65534:65534::/var/empty:/bin/false\n")
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": folder / "key",
            "PidFile": "none",
            "StrictModes": "no",  # the home is under /tmp
            "PerSourcePenalties": "no",  # a session that is killed would count as a crash
            "SetEnv": " ".join(f'"{name}={value}"' for name, value in variables.items()),
        }
        (folder / "config").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
        command = ["unshare", "--mount", "sh", "-c", _MOUNTS, "sh", _BIN / "sshd", "-D", "-e", "-f", folder / "config"]
        with self.log.open("w") as log:
            self._process = subprocess.Popen(command, cwd=folder, env={"PATH": os.environ["PATH"]}, stderr=log)
        cleanup.callback(self.stop)
        until(lambda: "Server listening" in self.log.read_text(), explain=self.log.read_text)

    def stop(self):
        if self._process.poll() is None:
            _kill_tree(self._process.pid)
            self._process.wait()

    def sessions(self):
        ours = psutil.Process(self._process.pid).children(recursive=True)
        return _running(lambda each: each.name() == "sshd-session", ours)

    def links(self):
        """Orphans too."""
        command, home = [*PANESITTER, "link"], str(self.home)
        return _running(lambda each: each.cmdline() == command and each.environ().get("HOME") == home)


def _running(fits, among=None):
    found = []
    for process in psutil.process_iter() if among is None else among:
        with suppress(psutil.Error):
            if fits(process):
                found.append(process)
    return found
