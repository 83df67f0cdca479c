"""Stands in for systemctl, loginctl and launchctl. It really runs the service file, with only its environment.

Switches are files beside it: no-bus, crashing, linger, linger-denied.
"""

import os
import re
import shlex
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

HERE = Path(sys.argv[0]).parent
PID, ENABLED = HERE / "pid", HERE / "enabled"


def is_set(switch):
    return (HERE / switch).exists()


def launch(command, environment):
    import subprocess  # this script starts hundreds of times, and seldom gets here

    if not is_set("crashing"):
        with (HERE / "output").open("a") as output:
            environment = {"HOME": str(Path.home()), **environment}
            process = subprocess.Popen(
                command, env=environment, cwd=Path.home(), stdout=output, stderr=output, start_new_session=True
            )
        PID.write_text(str(process.pid))


def end():
    if PID.exists():
        pid, deadline = int(PID.read_text()), time.monotonic() + 20
        with suppress(ProcessLookupError):
            # The whole group, which is more than either real manager is told to signal.
            os.killpg(pid, signal.SIGTERM)
        while is_alive(pid) and time.monotonic() < deadline:
            time.sleep(0.02)
        PID.unlink()


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    stat = Path(f"/proc/{pid}/stat")
    with suppress(OSError):
        return ") Z " not in stat.read_text()
    return True


def systemctl(scope, verb, *arguments):
    assert scope == "--user"
    if is_set("no-bus"):
        sys.exit("Failed to connect to bus: No medium found")
    if verb == "show":
        state = "running" if PID.exists() else "auto-restart" if is_set("crashing") else "dead"
        print(f"MainPID={PID.read_text() if PID.exists() else 0}\nSubState={state}")
        print(f"UnitFileState={'enabled' if ENABLED.exists() else 'disabled'}")
    elif verb == "enable":
        ENABLED.write_text(arguments[0])
    elif verb == "disable":
        ENABLED.unlink()
    elif verb == "start":
        unit = Path(ENABLED.read_text()).read_text().replace("%%", "%")
        command = shlex.split(re.search(r"^ExecStart=(.*)", unit, re.M)[1].replace("$$", "$"))
        launch(command, dict(shlex.split(line)[0].split("=", 1) for line in re.findall("Environment=(.*)", unit)))
    elif verb == "stop":
        end()
    else:
        assert verb == "daemon-reload"


def loginctl(*arguments):
    if "enable-linger" not in arguments:
        print(f"Linger={'yes' if is_set('linger') else 'no'}")
    elif is_set("linger-denied"):
        sys.exit("Could not enable linger: Access denied")
    else:
        (HERE / "linger").touch()


def launchctl(verb, target, *arguments):
    import plistlib

    assert target.startswith(f"gui/{os.getuid()}")
    loaded = HERE / "loaded"
    if verb == "bootstrap":
        if loaded.exists() or is_set("no-bus"):
            sys.exit("Bootstrap failed: 5: Input/output error")
        loaded.touch()
        job = plistlib.loads(Path(arguments[0]).read_bytes())
        launch(job["ProgramArguments"], job["EnvironmentVariables"])
    elif verb != "enable" and not loaded.exists():
        sys.exit("Could not find service in domain")
    elif verb == "print":
        print(f"{target} = {{\n\t{'pid = ' + PID.read_text() if PID.exists() else 'last exit code = 1'}\n}}")
    elif verb == "bootout":
        end()
        loaded.unlink()


if __name__ == "__main__":
    name = Path(sys.argv[0]).name
    with (HERE / "calls").open("a") as calls:
        print(name, *sys.argv[1:], file=calls)
    {"systemctl": systemctl, "loginctl": loginctl, "launchctl": launchctl}[name](*sys.argv[1:])
