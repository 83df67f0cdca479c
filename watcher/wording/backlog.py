"""A backlog's run and its cards."""

from watcher.wording.table import Table

_CARDS: Table = {
    "card.landed": "Committed as {commit}.",
    "card.red": "{failure}.",
    "card.no_verdict": "{failure}. Its verdict is unknown, and the work is kept.",
    "card.strayed": (
        "It changed a file that it may not change: {files}.",
        "It changed files that it may not change: {files}.",
    ),
    "card.nested": "Git cannot commit its work in another repository within this one: {folders}.",
    "card.rejected": "The review rejected it ({judges}).",
    "card.found_by": "The judge {judge} found it.",
    "card.left_the_file": "It is no longer in the checklist.",
    "card.waits_for": "It waits for card {card}, which is {state}.",
    "card.line": "Card {card} {state}: {title}",
    "card.more": "and {n} more",
    "card.no_change": "Claude changed nothing that git would commit.",
    "card.how_to_allow": (
        "panesitter grants no permission. Allow what the cards need in your repository's .claude/settings.local.json, "
        'like {{"permissions": {{"allow": ["Edit", "Write", "Bash(pytest:*)"]}}}}. '
        "Then `panesitter backlog retry {card}` puts the card back."
    ),
    "card.met_another": "Another card changed the same files first, so this one is done again on top of it.",
    "card.earlier_work": "Its earlier work is in the commit {commit}, on no branch.",
    "card.discarded": "Its commit was deleted with the branch.",
    "card.maybe_discarded": (
        "Its commit, {commit}, was deleted with the branch, and git cannot tell whether you merged it. If you did, "
        "tick the card in the checklist, or drop it. If not, retry it."
    ),
    "card.cut_off": "Its run was cut off; the next one carries on.",
    "card.failed": "{error:sentence}",
    "card.not_removed": "Its worktree is still at {folder}: {error}",
}

_STATES: Table = {
    "card_state.waiting": "waiting",
    "card_state.fixing": "fixing",
    "card_state.verifying": "verifying",
    "card_state.reviewing": "in review",
    "card_state.landing": "landing",
    "card_state.landed": "landed",
    "card_state.parked": "parked",
    "card_state.unknown": "unknown",
    "card_state.proposed": "proposed",
    "card_state.ticked": "ticked",
    "card_state.dropped": "dropped",
    "card_count.fixing": "{n} under way",
    "card_count.parked": "{n} parked",
    "card_count.unknown": "{n} unknown",
    "card_count.waiting": "{n} waiting",
    "card_count.proposed": "{n} more proposed",
    "board.landed": ("{landed} of {n} card landed", "{landed} of {n} cards landed"),
    "board.never_run": "It has not run yet.",
    "board.running": "Wave {wave} is under way.",
}

_JUDGES: Table = {
    "judge.unknown": "the judge {name!r} needs a prompt; only {names} are built in",
    "judge.no_verdict": "The judge {judge} gave no verdict. {reason}",
    "judge.unreadable": "Its answer could not be read.",
    "judge.app_down": "The judge {judge} was not asked, since {url} is down ({error}).",
    "judge.auditing": "Few cards are left, so the judges look through the project for more.",
    "judge.guardrail": "A finding of the judge {judge} touches a guardrail, and is left alone: {title}",
}

_CHECKLIST: Table = {
    "checklist.unreadable": "cannot read the checklist {file}: {error}",
    "checklist.refused": "{file}, line {line}: {reason}",
    "checklist.not_a_file": "{file} is a folder, a pipe or a device; give a saved Markdown file",
    "left_out.unboxed": (
        "Line {lines} has no checkbox, so it is not a card.",
        "Lines {lines} have no checkbox, so they are not cards.",
    ),
    "left_out.stray_box": (
        "Line {lines} is not a card, since it does not start with `- [ ]`.",
        "Lines {lines} are not cards, since they do not start with `- [ ]`.",
    ),
    "left_out.under_ticked": (
        "Line {lines} is left out, since it is under a ticked card.",
        "Lines {lines} are left out, since they are under ticked cards.",
    ),
    "left_out.repeated": (
        "Line {lines} repeats a card above it, which is done only once.",
        "Lines {lines} repeat cards above them, which are done only once.",
    ),
    "checklist.edited_after_landing": (
        "Line {line} was edited or moved after it landed. To do it again: `panesitter backlog retry {card}`."
    ),
    # Clauses that fill a {reason}.
    "checklist.too_large": "the file passes 1 MB here; split it",
    "checklist.too_many": "the file passes {most:,} cards here; split it",
    "checklist.not_utf8": "this is not UTF-8 text; save the file as UTF-8",
    "checklist.no_cards": "the file has no cards; write each like `- [ ] Fix the login`",
    "checklist.open_fence": "this code block is never closed, and would hide the cards after it",
    "checklist.open_comment": "this comment is never closed, and would hide the cards after it",
    "checklist.cycle": ("this card waits for itself", "the cards on lines {lines} wait for each other"),
    "card_field.too_long": "this card is over {most:,} characters; put the rest in a file, and name that",
    "card_field.severity": "{value!r} is not a severity; write critical, high, medium or low",
    "card_field.path": "{name!r} is not a plain path within the project; write it like src/app.py or src/**/*.py",
    "card_reference.unknown": (
        "it waits for {name!r}, and no card has that id or title; name one, or reword the line if it is prose"
    ),
    "card_reference.ambiguous": "it waits for {name!r}, and several cards are called that; give each an id of its own",
    "card_edit.no_text": "a card needs some words, as UTF-8 text",
    "card_edit.there_already": "card {card} says that already",
    "card_edit.not_on_board": "this board has no card {card}; `panesitter backlog list` shows them",
    "card_edit.unknown": "there is no card {card}; `panesitter backlog list` shows them",
    "card_edit.cannot_retry": "card {card} is {state}, so there is nothing to retry",
    "card_edit.cannot_drop": "card {card} is {state}, so it cannot be dropped",
}

_SUMMARIES: Table = {
    "backlog.starts": ("Branch {branch}, {n} worker: {tally}.", "Branch {branch}, {n} workers: {tally}."),
    "backlog.gates": "Gates: {gates}",
    "backlog.no_gates": "No gates are set, so nothing tests the work. Give one with --verify.",
    "backlog.judges": "Judges: {names}",
    "backlog.resumed": "The run has resumed.",
    "backlog.carries_on": "It then carries on by itself.",
    "backlog.news": "{clause:sentence}",
    "backlog.so_far": "In all, {tally}.",
    "backlog.spent": "Branch {branch}; {took:duration}, {n:,} tokens.",
    "backlog.retry_hint": "For more, `panesitter backlog show {card}`; to go on, `panesitter backlog retry {card}`.",
    "backlog_alert.paused": "the backlog is paused",
    "backlog_alert.wave": "wave {wave} is over: {tally}",
    "backlog_alert.ended": "the backlog's run has ended: {tally}",
}

_RUN: Table = {
    "backlog.verifying_base": "Running the gates on the base, {commit}.",
    "backlog.branch_gone": (
        "The branch {branch} was deleted with a card that was never merged, which is done again.",
        "The branch {branch} was deleted with {n} cards that were never merged, which are done again.",
    ),
    "backlog.paused": "Paused until {until:clock}: {reason}.",
    "backlog_pause.limit": "Claude hit a usage limit",
    "backlog_pause.reserve": "the rest of the {window} is your reserve",
    "backlog_pause.hours": "it may not work at this hour",
    "backlog_pause.outage": "Claude keeps failing with a temporary error",
    "backlog_end.tokens": "It reached its cap of {n:,} tokens.",
    "backlog_end.time": "It reached its cap of {limit:duration}, or would have while it waited.",
    "backlog_end.waves": ("It reached its cap of {n} wave.", "It reached its cap of {n} waves."),
    "backlog_end.failures": "It gave up after {n} cards in a row failed. {last}",
    "backlog_end.cannot_land": "It cannot land a card: {error}. The work is kept.",
    "backlog_end.base": (
        "{failure} on {where} before any change, so no card was started. Gates run on a fresh checkout, without "
        "uncommitted or ignored files such as .venv and node_modules."
    ),
    "backlog_end.crashed": "panesitter stopped unexpectedly during the run.",
    "backlog_end.stopped": "It was stopped.",
    "backlog_end.failed": "It failed: {error}",
    "backlog_push.pushed": "The branch is pushed to {remote}.",
    "backlog_push.failed": "The branch is not pushed to {remote}: {error}",
    "backlog_push.withheld": (
        "The branch is not pushed: that would publish {n} commit that no card made, and that {remote} lacks.",
        "The branch is not pushed: that would publish {n} commits that no card made, and that {remote} lacks.",
    ),
}

# Clauses that fill an {error}, or are a refusal by themselves.
_ERRORS: Table = {
    "backlog.no_repository": "a backlog needs a git repository, and {folder} is not in one that git can use ({error})",
    "backlog.untracked_folder": "git has no committed file in {folder}; run the backlog from the project's folder",
    "backlog.does_not_stop": "the run has been asked to stop, and has not yet; its process is {pid}",
    "backlog.unknown": "no [[backlogs]] table is called {name!r}",
    "backlog.no_board": "there is no board {board}",
    "backlog.which": "this repository has several backlogs; choose one of {names} with --name",
    "backlog.no_cards": "this repository has no cards yet; give a checklist, or use `panesitter backlog add`",
    "backlog.running_already": "a run on {branch} is under way already; see `panesitter backlog list`",
    "branch.bad_name": "git cannot call a branch {branch!r}; choose another with --branch or in its table",
    "branch.protected": (
        "{branch} is the base or a protected branch, which a backlog never writes; "
        "choose another with --branch or in its table"
    ),
    "branch.in_the_way": (
        "git cannot have {branch} beside the branch {other}; choose another with --branch or in its table"
    ),
    "branch.being_rebased": "{branch} is being rebased; finish or abort that first",
    "branch.checked_out": "{branch} is checked out in {folder}; switch that checkout to another branch",
}

SENTENCES = _CARDS | _STATES | _JUDGES | _CHECKLIST | _SUMMARIES | _RUN | _ERRORS
