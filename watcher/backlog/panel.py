"""The judges at work: on a card's diff, or on the whole project. Each has a fresh conversation and a throwaway copy."""

import json
import os
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from pydantic import ValidationError

from watcher.backlog import findings, judges, store, turns
from watcher.backlog.cards import Card
from watcher.backlog.judges import Audit, Verdict
from watcher.backlog.run import Run
from watcher.common.errors import UserError
from watcher.common.excerpts import head
from watcher.common.phrases import Text, phrase
from watcher.config.backlogs import Judge
from watcher.policy.prompts import without_mentions
from watcher.wording import WordedError, text_of
from watcher.work import deny_rules, worktrees
from watcher.work.headless import TurnStatus, run_turn
from watcher.work.worktrees import Worktree

A = TypeVar("A", bound=Audit)

_LONGEST_DIFF = 200_000
_DIFF_CUT = "\n\nThe diff is cut here. Read the rest of the changes in the files. They all are:\n\n"
_KNOWN_CARDS = 200
_PROBE_TIMEOUT = 10
# To use an app, it needs whatever browser or command the user's settings allow.
_NO_EDITING = ("--disallowedTools", "Edit,Write,NotebookEdit")
# A `--tools` or `--mcp-config` in the user's command adds to ours, so the others are denied by name too.
_READING_ONLY = (*_NO_EDITING, "Bash,PowerShell,Monitor,mcp__*", "--strict-mcp-config", "--tools", "Read,Grep,Glob")
_VARIABLES = {
    # Or an `@path` in the diff would attach that file, with no permission asked.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # A repository's worktrees share one memory, which any fixer may write.
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
}


@dataclass(frozen=True)
class Rejection:
    judges: str
    critique: str


class NoVerdictError(WordedError):
    pass


async def review(run: Run, card: Card, worktree: Worktree, commit: str) -> Rejection | None:
    """None if every judge approves. Raises NoVerdictError if none rejects, and one gives no verdict."""
    for judge in run.settings.judges:
        await _probe(judge)
    diff, critiques = await _diff(worktree, commit), dict[str, str]()
    for judge in run.settings.judges:
        prompt = judges.review_prompt(judge, _notes(run, judge, of_panel_only=True), card.task.text, diff)
        try:
            verdict = await _ask(run, card, judge, replace(worktree, base=commit), prompt, Verdict)
        except NoVerdictError:
            if critiques:
                break
            raise
        findings.add_cards(run, judge.name, verdict.findings, card)
        if verdict.verdict == "reject":
            critiques[judge.name] = without_mentions(head(verdict.critique, 8000))
    told = "\n\n".join(f"{name}: {critique or 'It gave no reason.'}" for name, critique in critiques.items())
    return Rejection(", ".join(critiques), told) if critiques else None


async def audit(run: Run) -> None:
    """Adds the cards that the judges propose for the branch as it stands."""
    run.listener.on_news(phrase("judge.auditing"))
    for judge in run.settings.judges:
        try:
            await _probe(judge)
            prompt = judges.audit_prompt(judge, _notes(run, judge, of_panel_only=False))
            found = await _ask(run, None, judge, replace(run.place, base=run.branch.tip), prompt, Audit)
            findings.add_cards(run, judge.name, found.findings, None)
        except UserError as error:
            run.record.audit = text_of(error)
            run.listener.on_news(run.record.audit)


def _notes(run: Run, judge: Judge, *, of_panel_only: bool) -> str:
    known = [
        card.task.title
        for card in store.cards(run.context.db, run.board.id)
        if card.origin.is_panel or not of_panel_only
    ]
    return judges.notes(judge, run.settings.guardrails, known[-_KNOWN_CARDS:])


async def _probe(judge: Judge) -> None:
    if not judge.url:
        return
    import httpx

    try:
        async with httpx.AsyncClient(timeout=_PROBE_TIMEOUT) as client, client.stream("GET", judge.url) as response:
            trouble = f"HTTP {response.status_code}" if response.is_server_error else ""
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        trouble = str(error) or type(error).__name__
    if trouble:
        raise NoVerdictError(phrase("judge.app_down", judge=judge.name, url=judge.url, error=trouble))


async def _diff(worktree: Worktree, commit: str) -> str:
    async def compare(*how: str) -> str:
        shown = await worktrees.git(worktree.repository, "diff-tree", "-r", "-M", *how, worktree.base, commit)
        return os.fsencode(shown).decode(errors="replace")

    diff = await compare("--patch")
    rest = _DIFF_CUT + head(await compare("--name-status"), 20_000) if len(diff) > _LONGEST_DIFF else ""
    return head(diff, _LONGEST_DIFF) + rest


async def _ask(run: Run, card: Card | None, judge: Judge, place: Worktree, prompt: str, shape: type[A]) -> A:
    """In a copy of the place's base. What lands is a commit, which nothing done to a copy can change."""
    # A fixer may have written the project's instructions, so the judge takes only the user's.
    flags = ("--setting-sources", "user", "--json-schema", json.dumps(shape.model_json_schema()))
    program = (*run.agent.program, *(_NO_EDITING if judge.url else _READING_ONLY), *flags)
    agent = replace(run.agent, program=program, model=judge.model or run.agent.model, variables=_VARIABLES)
    agent = await deny_rules.applied_to(agent, place)
    async with worktrees.throwaway_copy(place, place.base) as copy:
        on_start, count = run.child_recorder(card), partial(turns.count_tokens, run, card)
        ask = partial(run_turn, agent, copy / place.subfolder, prompt, on_start=on_start, on_tokens=count)
        turn = await turns.take_turn(run, card, ask)
    reason: Text = turn.detail or phrase("judge.unreadable")
    # One that was denied a tool may not have seen the app.
    if turn.status is TurnStatus.OK or (turn.status is TurnStatus.PERMISSION and not judge.url):
        try:
            return shape.model_validate(turn.structured)
        except ValidationError:
            reason = phrase("judge.unreadable")
    raise NoVerdictError(phrase("judge.no_verdict", judge=judge.name, reason=reason))
