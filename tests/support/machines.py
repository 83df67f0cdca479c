"""Other machines for a hub: each a home folder, a tmux server and a state of its own, behind a stand-in for `ssh`."""

import os
import shlex
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from pathlib import Path
from unittest.mock import patch

import psutil

from tests.support.world import PANESITTER, Puppet, World

# It takes what OpenSSH would take from us, and runs the command as sshd does, in a shell.
_SSH = """#!/bin/sh
shift
while [ "$1" = -o ] || [ "$1" = -i ]; do shift 2; done
there={home}/$1
if [ ! -d "$there" ] || [ -e "$there/down" ]; then
    echo "ssh: connect to host $1 port 22: Connection refused" >&2
    exit 255
fi
echo $$ >>"$there/logins"
. "$there/profile"
exec sh -c "$2"
"""


class _Elsewhere:
    """Stands for a World or a Puppet, and does all that it does with another machine's variables."""

    def __init__(self, inner, variables):
        self._inner, self._variables = inner, variables

    def __getattr__(self, name):
        with patch.dict(os.environ, self._variables):
            found = getattr(self._inner, name)
        if not callable(found):
            return found

        @wraps(found)
        def there(*arguments, **options):
            with patch.dict(os.environ, self._variables):
                result = found(*arguments, **options)
            return _Elsewhere(result, self._variables) if isinstance(result, Puppet) else result

        return there


class Machine(_Elsewhere):
    """A World on another machine. `entry` is its table for the hub's `hosts`.

    far = machines("far")
    agent = far.agent("work")
    far.watch()
    world.watch(telegram, hosts=[far.entry])
    """

    def __init__(self, folder, cleanup):
        self.name, self.entry = folder.name, {"name": folder.name, "ssh": folder.name}
        (folder / ".local/bin").mkdir(parents=True)
        self.variables = {"HOME": str(folder), "TMUX_TMPDIR": str(folder)}
        self.variables |= {"XDG_CONFIG_HOME": str(folder / "config"), "XDG_STATE_HOME": str(folder / "state")}
        _script(folder / ".local/bin/panesitter", f'#!/bin/sh\nexec {shlex.join(PANESITTER)} "$@"\n')
        own = ExitStack()
        with patch.dict(os.environ, self.variables):
            super().__init__(World(folder, own), self.variables)
        self.at_login("")
        cleanup.callback(self._close, own)

    def _close(self, own):
        (self.home / "down").touch()
        self.cut()
        with self.here():
            own.close()

    def here(self):
        return patch.dict(os.environ, self.variables)

    def at_login(self, commands):
        """What its shell runs before the hub's command."""
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in self.variables.items())
        (self.home / "profile").write_text(f"{exports}{commands}\n")

    @property
    def logins(self):
        file = self.home / "logins"
        return [int(pid) for pid in file.read_text().split()] if file.exists() else []

    def link_processes(self):
        found = []
        for pid in self.logins[-2:]:
            with suppress(psutil.Error):
                if (process := psutil.Process(pid)).environ().get("HOME") == str(self.home):
                    found += [process, *process.children(recursive=True)]
        return found

    def cut(self):
        for process in self.link_processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    @contextmanager
    def down(self):
        (self.home / "down").touch()
        self.cut()
        yield
        (self.home / "down").unlink()


def install_ssh(home, monkeypatch):
    (home / "ssh-bin").mkdir()
    _script(home / "ssh-bin/ssh", _SSH.format(home=shlex.quote(str(home))))
    ours = str(Path(sys.executable).parent)
    rest = [folder for folder in os.environ["PATH"].split(os.pathsep) if folder != ours]
    monkeypatch.setenv("PATH", os.pathsep.join([str(home / "ssh-bin"), *rest]))


def _script(path, text):
    path.write_text(text)
    path.chmod(0o755)
