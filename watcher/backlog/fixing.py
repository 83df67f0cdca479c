"""One card, from its fixer's first turn through the gates and the review to its commit."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from watcher.backlog import ownership, panel, prompts, store, turns, workspace
from watcher.backlog.branch import commit_message
from watcher.backlog.cards import Attempt, Card, CardState
from watcher.backlog.run import DroppedError, Run, RunEndsError
from watcher.common.errors import UserError
from watcher.common.excerpts import head
from watcher.common.phrases import Text, joined, phrase
from watcher.wording import text_of
from watcher.work import deny_rules, worktrees
from watcher.work.gates import first_failure
from watcher.work.headless import TurnResult, TurnStatus, run_turn

# They would be the next fixer's permissions, so only a card of the user's that names them may change them.
_AGENT_SETTINGS = ("**/.claude/settings*.json", "**/.mcp.json")
_FAILURES_IN_A_ROW = 3
_QUOTED = 1500


class _SetAsideError(Exception):
    def __init__(self, state: CardState, detail: Text, output: Text = "") -> None:
        self.state, self.detail, self.output = state, detail, output


async def work_on(run: Run, card: Card) -> None:
    """Leaves the card waiting if it is to be done again, or if the run ends first."""
    with suppress(DroppedError):
        try:
            run.move(card, CardState.FIXING)
            attempt = await workspace.take_up(run, card)
            await _Fixer(run, card, attempt).work()
        except RunEndsError:
            run.move(card, CardState.WAITING)
        except _SetAsideError as aside:
            run.move(card, aside.state, aside.detail, aside.output)
        except UserError as error:
            run.move(card, CardState.UNKNOWN, phrase("card.failed", error=text_of(error)))
            _note_failure(run, card, passing=False)


def _note_failure(run: Run, card: Card, *, passing: bool) -> None:
    """An outage or an expired login is no fault of the cards, and must not use up the board."""
    run.failed.append(card)
    if len(run.failed) < _FAILURES_IN_A_ROW:
        return
    if not passing:
        run.end(phrase("backlog_end.failures", n=len(run.failed), last=card.detail))
        return
    turns.pause(run, phrase("backlog_pause.outage"))
    failed, run.failed = run.failed, []
    for each in failed:
        # One that the user has since retried or dropped has moved on, and may have landed.
        if (stored := store.get_card(run.context.db, each.id)) and stored.changed_at == each.changed_at:
            with suppress(DroppedError):
                run.move(each, CardState.WAITING, each.detail)


class _Fixer:
    def __init__(self, run: Run, card: Card, attempt: Attempt) -> None:
        self._run, self._card, self._attempt = run, card, attempt

    async def work(self) -> None:
        while self._card.state.is_claimed:
            await (self._fix() if self._attempt.prompt else self._check_and_land())

    async def _fix(self) -> None:
        run, card, attempt = self._run, self._card, self._attempt
        turn = await turns.take_turn(run, card, self._one_turn)
        if turn.status is TurnStatus.OK:
            attempt.prompt, attempt.prompt_sent = "", False
            attempt.answer = head(f"{attempt.answer}\n\n{turn.answer}".strip(), 4000)
        elif turn.status is TurnStatus.ERROR:
            run.move(card, CardState.UNKNOWN, turn.detail)
            _note_failure(run, card, passing=turn.passing)
        else:
            hint = phrase("card.how_to_allow", card=card.id) if turn.status is TurnStatus.PERMISSION else ""
            run.move(card, CardState.PARKED, turn.detail, joined("\n\n", hint, head(turn.answer or "", _QUOTED)))
            if hint and not run.told_how_to_allow:
                run.told_how_to_allow = True
                run.listener.on_news(hint)

    async def _one_turn(self) -> TurnResult:
        run, card, attempt = self._run, self._card, self._attempt
        if attempt.conversation:
            prompt = prompts.again(attempt.prompt) if attempt.prompt_sent else attempt.prompt
        elif attempt.prompt_sent or attempt.answer:
            prompt = prompts.without_conversation(card.task, attempt.prompt)
        else:
            prompt = attempt.prompt
        attempt.prompt_sent = True
        run.save_card(card)
        folder, on_start = Path(attempt.worktree.path, attempt.worktree.subfolder), run.child_recorder(card)
        agent, resumed = await deny_rules.applied_to(run.agent, attempt.worktree), attempt.conversation
        keep, count = partial(_keep_conversation, run, card), partial(turns.count_tokens, run, card)
        try:
            turn = await run_turn(agent, folder, prompt, resumed, on_start, keep, on_tokens=count)
        finally:
            await workspace.tidy(attempt)
            await run.branch.take_back(attempt.worktree.path)
        if turn.conversation_lost and resumed:
            attempt.conversation = ""
            return await self._one_turn()
        attempt.conversation = turn.conversation or attempt.conversation
        return turn

    async def _check_and_land(self) -> None:
        run, card, attempt = self._run, self._card, self._attempt
        run.move(card, CardState.VERIFYING)
        if nested := _readable(await workspace.nested_repositories(attempt.worktree)):
            self._repair(prompts.nested(nested), phrase("card.nested", folders=head(", ".join(nested), 300)))
            return
        message = commit_message(card, attempt.answer)
        commit = await worktrees.snapshot(attempt.worktree, message)
        if commit is None:
            attempt.prompt, attempt.prompt_sent = prompts.first(card.task), True
            raise _SetAsideError(CardState.PARKED, phrase("card.no_change"), head(attempt.answer, _QUOTED))
        if await self._kept_to_its_files(commit):
            await self._see_through(commit, message)

    async def _see_through(self, commit: str, message: str) -> None:
        run, card, attempt = self._run, self._card, self._attempt
        reviewed, verified = not run.settings.judges, ""
        while True:
            # Others may land during a review, so the gates may have to run again after it.
            async with run.landing:
                if attempt.worktree.base != run.branch.tip:
                    commit = await workspace.move_to_tip(run, card, attempt, commit, message)
                    if not commit:
                        await self._start_again()
                        return
                if commit != verified and not await self._passes_gates(commit):
                    return
                if reviewed:
                    await self._land(commit)
                    break
            if not await self._passes_review(verified := commit):
                return
            reviewed = True
        await workspace.clear_away(run.context.db, card)

    async def _kept_to_its_files(self, commit: str) -> bool:
        changed = await workspace.changed_files(self._attempt.worktree, commit)
        strayed = _readable(path for path in changed if not self._may_change(path))
        if strayed:
            detail = phrase("card.strayed", n=len(strayed), files=head(", ".join(strayed), 300))
            self._repair(prompts.strayed(strayed), detail)
        return not strayed

    def _may_change(self, path: str) -> bool:
        files, by_panel = self._card.task.files, self._card.origin.is_panel
        if ownership.owns(_AGENT_SETTINGS, path):
            return path in files and not by_panel
        if by_panel and ownership.owns(ownership.as_patterns(self._run.settings.guardrails), path):
            return False
        return not files or ownership.owns(files, path)

    async def _passes_gates(self, commit: str) -> bool:
        run, card = self._run, self._card
        if card.state is not CardState.VERIFYING:
            run.move(card, CardState.VERIFYING)
        failure = await first_failure(run.gates, self._attempt.worktree, commit, run.child_recorder(card))
        if failure and not failure.red:
            raise _SetAsideError(CardState.UNKNOWN, phrase("card.no_verdict", failure=failure.summary), failure.output)
        if failure:
            self._repair(failure.repair_prompt, phrase("card.red", failure=failure.summary), failure.output)
        return failure is None

    async def _passes_review(self, commit: str) -> bool:
        run, card, attempt = self._run, self._card, self._attempt
        run.move(card, CardState.REVIEWING)
        try:
            rejection = await panel.review(run, card, attempt.worktree, commit)
        except panel.NoVerdictError as error:
            raise _SetAsideError(CardState.UNKNOWN, error.text) from None
        if rejection:
            attempt.rejections += 1
            detail, critique = phrase("card.rejected", judges=rejection.judges), rejection.critique
            may_go_on = attempt.rejections <= run.settings.review_rounds
            self._send_back(prompts.rejected(critique), detail, head(critique, _QUOTED), may_go_on)
        return rejection is None

    def _repair(self, prompt: str, detail: Text, output: Text = "") -> None:
        self._attempt.repairs += 1
        self._send_back(prompt, detail, output, self._attempt.repairs <= self._run.settings.verify_rounds)

    def _send_back(self, prompt: str, detail: Text, output: Text, may_go_on: bool) -> None:
        """A parked card is checked again when it is retried, since the user may have mended it or the gate."""
        if not may_go_on:
            raise _SetAsideError(CardState.PARKED, detail, output)
        self._attempt.prompt = prompt
        self._run.move(self._card, CardState.FIXING, detail, output)

    async def _start_again(self) -> None:
        self._card.meetings += 1
        earlier = await workspace.discard(self._card)
        self._run.move(self._card, CardState.WAITING, joined(" ", phrase("card.met_another"), earlier))

    async def _land(self, commit: str) -> None:
        run, card = self._run, self._card
        card.commit = commit
        run.move(card, CardState.LANDING)
        try:
            await run.branch.advance(commit)
        except UserError as error:
            run.end(phrase("backlog_end.cannot_land", error=text_of(error)))
            raise RunEndsError from None
        run.record.stored_tip = commit
        run.save()
        run.move(card, CardState.LANDED, phrase("card.landed", commit=commit[:10]))


def _readable(paths: Iterable[str]) -> list[str]:
    """A name need not be UTF-8, which the state is."""
    return [os.fsencode(path).decode(errors="replace") for path in paths]


def _keep_conversation(run: Run, card: Card, conversation: str) -> None:
    """As soon as it is known, so that the card goes on in it after a crash."""
    if card.attempt:
        card.attempt.conversation = conversation
        with suppress(DroppedError):
            run.save_card(card)
