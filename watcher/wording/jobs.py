"""Jobs and their runs, and the headless turns, worktrees and gates that they use."""

from watcher.wording.table import Table

_NOTES: Table = {
    # These follow the job's name in a list.
    "job_note.disabled": "disabled",
    "job_note.retired": "retired",
    "job_note.time_passed": "never runs: its time had passed when it was first read",
    "job_note.limit": "waits for the limit to reset",
    "job_note.reserve": "waits for the reset, to keep your reserve",
    "job_note.blackout": "waits for its blackout to end",
    "job_note.active_hours": "waits for its active hours",
    "job_note.deferred": "was stopped by a limit, and runs after the reset",
    "job_note.queued": "waits in the queue of {session}",
    "job_note.in_doubt": "waits for you: its prompt may not have reached {session}; see `panesitter queue list`",
    # For a job that has a run ahead of it.
    "job_note_sentence.limit": "It waits for the limit to reset.",
    "job_note_sentence.reserve": "It waits for the reset, to keep your reserve.",
    "job.reserved": "waits for the reset",
    "job.reserved.detail": (
        "{share}% of the {window} is used, and your reserve is kept. The job starts by itself after the reset. "
        "To run it now: `panesitter jobs run {name}`."
    ),
    "job_note_sentence.blackout": "It waits for its blackout to end.",
    "job_note_sentence.active_hours": "It waits for its active hours.",
    "job_note_sentence.deferred": "It was stopped by a limit, and runs after the reset.",
    "job_note_sentence.queued": "It waits in the queue of {session}.",
    "job_note_sentence.in_doubt": (
        "It waits for you: its prompt may not have reached {session}; see `panesitter queue list`."
    ),
}

_ALERTS: Table = {
    "job.finished": "the job finished after {took:duration}",
    "job.lesson": "your lesson",
    "job.resumed": "the job resumed after the limit, and finished after {took:duration}",
    "job_trouble.limit": "the job hit a usage limit",
    "job_trouble.permission": "the job was denied a permission",
    "job_trouble.error": "the job failed",
    "job_trouble.timeout": "the job timed out",
    "job_trouble.red": "the job failed one of its `verify` commands",
    "job_trouble.unknown": "the job's outcome is unknown",
    "job_trouble.interrupted": "the job was interrupted",
    "job.answer_cut": "[`panesitter jobs show --run {run}` has the rest]",
    "job.plan_lost": "the job's stored schedule could not be read",
    "job.plan_lost.detail": (
        "It is planned anew, and a run may be skipped rather than repeated. See `panesitter jobs list`."
    ),
    "stray_worktrees": "found worktrees that runs left behind",
    "stray_worktrees.detail": "They may hold work. Remove each with `git worktree remove` once you have looked.",
}

_RUNS: Table = {
    "run.failed": "The run failed: {error}",
    "run.stopped": "panesitter was stopped during this run, which is not repeated.",
    "run.crashed": "panesitter stopped unexpectedly during this run, which is not repeated.",
    "run.again_at": "The watcher runs it again at {at:clock}.",
    "run.again_soon": "The watcher runs it again when it can.",
    "session_run.waiting": "Waiting for the answer from {session}.",
    "session_run.finished": "It ran in the session {session}.",
    "session_run.interrupted": "Its turn in the session {session} was cut short.",
    "session_run.in_doubt": "The prompt may not have reached {session}, whose agent has left.",
    "session_run.no_agent": "No agent is running in {session}, so the prompt was not sent.",
    "session_run.timed_out": "No answer came from {session} in {timeout:duration}.",
    "session_run.agent_asks": "The agent waits for a permission or an answer.",
    "session_run.agent_goes_on": "The agent was not interrupted.",
    "session_run.watcher_stopped": "The watcher has stopped; look at {session}.",
    "session_run.removed": "Its prompt was removed from the queue of {session}.",
    "session_run.taken_back": "Its prompt was taken back out of the queue of {session}.",
}

_TURNS: Table = {
    "turn.flooded": "Claude printed over {megabytes} MB, and was ended.",
    "turn.timed_out": "Claude was ended at its timeout of {timeout:duration}.",
    "turn.denied": "Claude was denied permission for {tools}. Your Claude settings decide that.",
    "turn.denied_untrusted": (
        "Claude was denied permission for {tools}. It ignores what .claude/settings.json allows until you trust the "
        "project: start `claude` there once."
    ),
    "turn.limit": "Claude hit a usage limit: {message}",
    "turn_failed.signal": "Claude failed (signal {number}): {reason}",
    "turn_failed.exit_code": "Claude failed (exit code {number}): {reason}",
    "turn.no_result": "it gave no result",
    "turn.long_line": "it printed a line of over {megabytes} MB",
    "turn.answer_cut": ("[{n:,} more character is left out]", "[{n:,} more characters are left out]"),
}

_GATES: Table = {
    # Clauses that fill a {failure}.
    "gate.red": "The gate `{gate}` is red (exit code {number})",
    "gate.rewrote_files": "The gate `{gate}` passed only after changing tracked files",
    "gate.not_run": "The gate `{gate}` could not be run",
    "gate.not_started": "The gate `{gate}` could not start",
    "gate.flooded": "The gate `{gate}` printed without end",
    "gate.timed_out": "The gate `{gate}` timed out after {timeout:duration}",
    "gate.killed": "The gate `{gate}` was ended by signal {number}",
    "gate_failed.on_base": "{failure} on the base, so the agent was not run.",
    "gate_failed.on_changes": "{failure} on the changes, so nothing is committed.",
    "gate_failed.after_repairs": (
        "{failure} after {n} repair, so nothing is committed.",
        "{failure} after {n} repairs, so nothing is committed.",
    ),
    "gate.no_verdict": "Its verdict is unknown.",
    "gates.passed": "The gates passed.",
    "gates.passed_after": ("The gates passed after {n} repair.", "The gates passed after {n} repairs."),
}

_WORKTREES: Table = {
    "committed.no_remote": "Committed {commit} on the branch {branch}.",
    "committed.pushed": "Committed {commit} on the branch {branch}, and pushed it to {remote}.",
    "committed.push_failed": "Committed {commit} on the branch {branch}, but it is not pushed: {error}",
    "committed.withheld": (
        "Committed {commit} on the branch {branch}, but it is not pushed: that would publish {n} commit that the job "
        "did not make, which {base} has and {remote} lacks. Push the branch yourself if you mean to, or set base to a "
        "branch that the remote has.",
        "Committed {commit} on the branch {branch}, but it is not pushed: that would publish {n} commits that the job "
        "did not make, which {base} has and {remote} lacks. Push the branch yourself if you mean to, or set base to a "
        "branch that the remote has.",
    ),
    "no_commit.no_change": "Nothing was changed, so nothing is committed.",
    "no_commit.only_ignored": "Only ignored files were written, so nothing is committed.",
    "no_commit.not_removed": "There is nothing to commit, but the worktree is not removed: {error}",
    "worktree.not_removed": "The worktree may hold more than that: {error}",
    "worktree.kept": "The worktree is kept at {folder}",
    "kept_files.few": "Files that git ignores ({names}) are kept in {folder}",
    "kept_files.many": "Files that git ignores ({names} and more) are kept in {folder}",
    "kept_files.unnamed": "Files that git ignores are kept in {folder}",
}

# Clauses that fill an {error}, or are a refusal or a warning by themselves.
_ERRORS: Table = {
    "child.cannot_start": "cannot start {program} in {folder}: {error}",
    "git.failed": "git failed in {folder}: {reason}",
    "git.too_slow": "it took too long",
    "git.no_base": "{repository} has no commit called {base}; commit something, or change base",
    "git.branch_left": "the agent made commits on {branch} and then left it; they are kept, unchecked",
    "kept.failed": "cannot keep its ignored files in {folder}: {error}",
    "job.unknown": "no job is called {name!r}; the jobs are {names}",
    "job.none_yet": "no job is called {name!r}; add one with `panesitter jobs add`",
    "job.running_already": "{name} is running already; see `panesitter jobs list`",
    "job.still_in_session": "the last run of {name} is still in its session; a watcher will see it to its end",
    "job.still_reserved": (
        "the last run of {name} waits for the reset, to keep your reserve; "
        "`panesitter queue use-reserve {prompt}` sends it now"
    ),
    "job.no_folder": "the folder {folder} does not exist; create it, or change cwd",
    "job.no_repository": "a worktree needs a git repository, and {folder} is not in one; change cwd",
    "job_edit.not_utf8": "an option is not UTF-8 text, which the config file is",
    "job_edit.name_taken": "there is a job called {name!r} already; remove it first, or choose another name",
    "job_edit.time_passed": "{when!r} has passed; give a time that lies ahead",
    "job_edit.missing": "{setting} is missing; fill it in",
    "job_edit.gone": "the config file no longer has a job called {name!r}",
    "run.unknown": "there is no run {number}; `panesitter jobs history` lists them",
    "session_run.not_a_session": (
        "no watched session is called {session!r}; a job takes a session, a pane, "
        "or a name that you gave a conversation, and not one that panesitter chose"
    ),
    "session_run.no_watcher": "only a watcher types into {name}, and none is running; start `panesitter watch`",
    "session_run.too_long": "the prompt is over a session's limit of {most:,} characters",
    "prompt_file.not_yet": "there is no file at {file} yet; write the prompt there",
    "prompt_file.missing": "there is no prompt file at {file}; create it, or change prompt_file",
    "prompt_file.too_large": "the prompt file {file} is over 1 MB; tell the agent to read it instead",
    "prompt_file.not_utf8": "the prompt file {file} is not UTF-8 text; save it as UTF-8",
    "prompt_file.unreadable": "cannot read the prompt file {file}: {error}",
    "prompt_file.empty": "the prompt file {file} is empty",
    "prompt_file.refused": "the prompt file {file} is refused: {reason}",
    "program.other_agent": (
        "its command runs {agent}, and headless work needs Claude Code; only a job with a session can use another agent"
    ),
    "program_missing.claude": (
        "the program {program} was not found; install Claude Code, or set command to Claude Code's full path"
    ),
    "program_missing.other_agent_watched": (
        "the program {program} was not found; install Claude Code, or set command to Claude Code's full "
        "path; only a job with a session can use another agent"
    ),
    "program.unreadable": "cannot read the watched command: {error}; set command to Claude Code's full path",
    "program.needs_shell": (
        "the command is run without a shell, so it must be one program; set command to Claude Code's full path"
    ),
    "program.inside_shell": (
        "the watched command starts Claude through a shell; set command to Claude Code's full path"
    ),
}

# Clauses too, for sessions and projects as well as jobs.
_PERSONAS: Table = {
    "persona_file.missing": "there is no persona file at {file}; create it, or change persona",
    "persona_file.too_large": "the persona file {file} is over 100 kB; shorten it",
    "persona_file.not_utf8": "the persona file {file} is not UTF-8 text; save it as UTF-8",
    "persona_file.unreadable": "cannot read the persona file {file}: {error}",
    "persona_file.empty": "the persona file {file} is empty; write the persona there",
    "persona.other_agent": "a persona needs Claude Code, and the command runs {agent}; remove persona",
    "persona.flag_taken": "the command has {flag} already; move that text into the persona file, or remove persona",
    "persona.no_arguments": (
        "the persona cannot be added to the command; end it with Claude Code and its options, outside any `sh -c`"
    ),
    "persona.deaf_script": 'the script {script} would drop the persona; have it pass "$@" on to Claude Code',
    "persona.refused": "{name} is not started: {reason}",
}

SENTENCES = _NOTES | _ALERTS | _RUNS | _TURNS | _GATES | _WORKTREES | _ERRORS | _PERSONAS
