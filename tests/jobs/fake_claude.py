"""Stands in for `claude -p`, printing what the real one prints. Each call plays the next step; the last repeats.

The steps are listed under words. A call plays those of the first words in its prompt, or those of its conversation.

A step may have: `shell` (run first, in the working folder), `answer` (so many `times`),
`limit` (its reset, or None) with `banner`, `error`, `denied` (a command), `tokens`, `window` (its end), `used`,
`early_tokens` (those of a response before `shell`), `structured` (the answer as data), `raw` and `stderr`
(printed as they are), and `exit`.
"""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[0]).parent
prompt = sys.stdin.read()
scripts = json.loads((folder / "steps").read_text())
resumed = sys.argv[sys.argv.index("--resume") + 1] if "--resume" in sys.argv else None
with (folder / "calls").open("r+") as log:
    fcntl.flock(log, fcntl.LOCK_EX)
    earlier = [json.loads(line) for line in log]
    conversation = resumed or f"conversation-{len(earlier)}"
    found = [each["words"] for each in earlier if each["conversation"] == resumed]
    words = next(iter(found or [each for each in scripts if each in prompt]))
    call = {"arguments": sys.argv[1:], "prompt": prompt, "cwd": str(Path.cwd()), "pid": os.getpid()}
    call |= {"words": words, "conversation": conversation, "environment": dict(os.environ)}
    log.write(json.dumps(call) + "\n")
steps = scripts[words]
step = steps[min(sum(each["words"] == words for each in earlier), len(steps) - 1)]

if "raw" not in step:
    print(json.dumps({"type": "system", "subtype": "init", "session_id": conversation}), flush=True)
if "early_tokens" in step:
    message = {"id": "msg_1", "usage": {"input_tokens": step["early_tokens"]}}
    for _ in ("text", "tool_use"):
        print(json.dumps({"type": "assistant", "message": message, "parent_tool_use_id": None}), flush=True)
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
    "session_id": conversation,
    "structured_output": step.get("structured"),
    "usage": {"input_tokens": step.get("tokens", 0 if failed else 100), "output_tokens": 0 if failed else 20},
    "permission_denials": [{"tool_name": "Bash", "tool_input": {"command": step["denied"]}}]
    if "denied" in step
    else [],
}
info = {"status": "allowed", "resetsAt": step.get("window"), "rateLimitType": "five_hour"}
info |= {"utilization": step["used"]} if "used" in step else {}
if "limit" in step:
    banner = step.get("banner", "You've hit your 5-hour limit")
    result |= {"result": banner, "api_error": "usage_limit_reached"}
    info |= {"status": "rejected", "resetsAt": step["limit"]}
    info |= {} if "5-hour" in banner else {"rateLimitType": "seven_day"}
for event in ({"type": "rate_limit_event", "rate_limit_info": info}, result):
    print(json.dumps(event))
sys.exit(step.get("exit", int(failed)))
