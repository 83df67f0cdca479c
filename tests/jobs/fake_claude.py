"""Stands in for `claude -p`, printing what the real one prints. Each call plays the next step; the last repeats.

A step may have: `shell` (run first, in the working folder), `answer` (so many `times`),
`limit` (its reset, or None) with `banner`, `error`, `denied` (a command), `tokens`, `window` (its end),
`raw` and `stderr` (printed as they are), and `exit`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[0]).parent
prompt = sys.stdin.read()
steps = json.loads((folder / "steps").read_text())
with (folder / "calls").open("r+") as log:
    number = len(log.readlines())
    call = {"arguments": sys.argv[1:], "prompt": prompt, "cwd": str(Path.cwd()), "pid": os.getpid()}
    log.write(json.dumps(call | {"environment": dict(os.environ)}) + "\n")
step = steps[min(number, len(steps) - 1)]

if "shell" in step:
    subprocess.run(step["shell"], shell=True, check=True)
sys.stderr.write(step.get("stderr", ""))
if "raw" in step:
    sys.stdout.write(step["raw"])
    sys.exit(step.get("exit", 0))

failed = "limit" in step or "error" in step
result = {
    "type": "result",
    "subtype": "success",
    "is_error": failed,
    "result": step.get("error") or step.get("answer", "Done.") * step.get("times", 1),
    "session_id": sys.argv[sys.argv.index("--resume") + 1] if "--resume" in sys.argv else f"conversation-{number}",
    "usage": {"input_tokens": step.get("tokens", 0 if failed else 100), "output_tokens": 0 if failed else 20},
    "permission_denials": [{"tool_name": "Bash", "tool_input": {"command": step["denied"]}}]
    if "denied" in step
    else [],
}
info = {"status": "allowed", "resetsAt": step.get("window"), "rateLimitType": "five_hour"}
if "limit" in step:
    banner = step.get("banner", "You've hit your 5-hour limit")
    result |= {"result": banner, "api_error": "usage_limit_reached"}
    info |= {"status": "rejected", "resetsAt": step["limit"]}
    info |= {} if "5-hour" in banner else {"rateLimitType": "seven_day"}
for event in ({"type": "system", "subtype": "init"}, {"type": "rate_limit_event", "rate_limit_info": info}, result):
    print(json.dumps(event))
sys.exit(step.get("exit", int(failed)))
