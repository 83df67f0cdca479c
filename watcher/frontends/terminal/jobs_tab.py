"""The jobs: their list, the chosen one's settings and answer, and running one by hand."""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from watcher.common.excerpts import tail
from watcher.common.labels import from_home
from watcher.common.phrases import Phrase, Text, phrase
from watcher.frontends.terminal.job_form import JobForm
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import ACCENT, BAD, GOOD, QUIET, columns, countdown, dotted, line, lines, words
from watcher.frontends.terminal.view import Sheet, Shell, View, moves
from watcher.operations import jobs
from watcher.operations.jobs import JobDetails, JobRun, JobStatus, RunStatus
from watcher.wording.times import format_clock, format_duration

_LONGEST = 50_000
_REDRAW_EVERY = 0.1


@dataclass
class _Run:
    """One that this UI has started."""

    task: "asyncio.Task[JobRun] | None" = None
    news: list[Text] = field(default_factory=list)
    answer: str = ""

    def add(self, text: str) -> None:
        self.answer += text


class JobsTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._rows = Rows[JobStatus](lambda job: job.name, self._row, self._chosen_anew)
        self._sheet, self._form = Sheet(), JobForm(self._save, self._close_form)
        self._last: dict[str, str] = {}
        self._details: JobDetails | None = None
        self._runs: dict[str, _Run] = {}
        self._read: object = None
        self._listed = False
        self._wanted = ""

    def compose(self) -> ComposeResult:
        yield from (self._rows, self._sheet, self._form)

    @property
    def typing(self) -> bool:
        return self._form.display

    def lost_by_closing(self) -> Text | None:
        return phrase("terminal.job_would_stop", name=", ".join(self._runs)) if self._runs else None

    async def load(self) -> None:
        if self._read == self.shell.overview.readings:
            return
        run = self.shell.client.run
        self._last = await run(jobs.last_statuses())
        self._rows.show(listed := await run(jobs.list_jobs()))
        self._listed = True
        if self._wanted in (names := [job.name for job in listed]):
            self._rows.choose(names.index(self._wanted))
        self._details = await run(jobs.show_job(job.name)) if (job := self._rows.chosen) else None
        self._read, self._wanted = self.shell.overview.readings, ""

    def _chosen_anew(self) -> None:
        self._details = self._read = None
        self._sheet.anchor(False)
        self._sheet.scroll_home(animate=False, immediate=True)
        self.shell.attempt(self._load_and_draw, only="job")

    async def _load_and_draw(self) -> None:
        await self.load()
        self.shell.draw()

    def draw(self) -> None:
        job = self._rows.chosen
        self._rows.display, self._sheet.display = bool(job) and not self.typing, not self.typing
        if self.typing:
            self._form.draw()
        elif job is None:
            # Nothing is known of the jobs while the config cannot be read.
            self._sheet.text.show(words(phrase("terminal.jobs.none", key="n"), QUIET) if self._listed else None)
        elif self._details:
            self._sheet.text.show(self._described(job, self._details))
        self._rows.redraw()

    def _row(self, job: JobStatus, width: int) -> list[Content]:
        last = _outcome(self._last[job.name]) if job.name in self._last else Content()
        if job.running or job.name in self._runs:
            standing, last = words(phrase("page.job.running"), ACCENT), Content()
        elif not job.enabled:
            standing = words(phrase("page.job.disabled"), QUIET)
        else:
            standing = words(countdown(job.next_run, time.time()) if job.next_run else phrase("page.job.not_due"))
        name, when = line(job.name, "bold" if job.enabled else QUIET), line(job.when, QUIET)
        part = (width - 6) // 20
        return [columns((name, 5 * part), (when, 7 * part), (standing, 4 * part), (last, width - 6 - 16 * part))]

    def _described(self, job: JobStatus, details: JobDetails) -> Content:
        now, shown = time.time(), {key: value for key, value in details.settings.items() if key != "name"}
        settings = lines(*(words(f"{key}: ", QUIET) + line(value) for key, value in shown.items()))
        coming = None
        if job.next_run:
            moment = format_clock(job.next_run, now)
            coming = phrase("page.job.next_run", moment=moment, countdown=countdown(job.next_run, now))
        if run := self._runs.get(job.name):
            running = words(phrase("page.job.running"), f"bold {ACCENT}")
            result = lines(
                running, *(words(each, QUIET) for each in run.news), words(tail(run.answer.lstrip(), _LONGEST))
            )
        else:
            result = _ended(details.last_run.run, now) if details.last_run else words(phrase("page.job.no_runs"), QUIET)
        return lines(lines(words(coming), words(details.forecast.note), settings), result, between="\n\n")

    def keys(self) -> list[Key]:
        if self.typing:
            return self._form.keys()
        keys = [Key("n", lambda: self._form.open("", {"cwd": _here()}), phrase("terminal.key.add"))]
        if job := self._rows.chosen:
            switch = phrase("terminal.key.switch_off") if job.enabled else phrase("terminal.key.switch_on")
            keys += [
                Key("e", lambda: self._form.open(job.name, jobs.as_written(job.name)), phrase("terminal.key.edit")),
                Key("o", partial(self._switch, job), switch, once=True),
            ]
            if (run := self._runs.get(job.name)) and run.task:
                keys.append(Key("x", run.task.cancel, phrase("terminal.key.stop"), once=True))
            else:
                keys.append(Key("r", partial(self._run, job.name), phrase("terminal.key.run"), once=True))
        return [*keys, *moves(self._rows), *self._sheet.keys()]

    def _close_form(self) -> None:
        self._form.display = False
        self.screen.set_focus(None)

    def _save(self) -> None:
        editing, changes = self._form.editing, self._form.changes
        self._wanted = editing or changes.get("name", "")
        if changes.get("session") and not editing and changes.get("cwd") == _here():
            del changes["cwd"]  # the form suggested it
        if changes.get("cwd"):
            folder = Path(os.path.expanduser(changes["cwd"])).absolute()  # noqa: PTH111 (Path raises for ~nobody)
            changes["cwd"] = from_home(str(folder))
        edit = partial(jobs.change, editing, changes) if editing else partial(jobs.add, changes)
        self._edit(edit, phrase("terminal.job.saved", name=self._wanted), self._close_form)

    def _switch(self, job: JobStatus) -> None:
        on, off = phrase("terminal.job.switched_on", name=job.name), phrase("terminal.job.switched_off", name=job.name)
        self._edit(partial(jobs.set_enabled, job.name, not job.enabled), off if job.enabled else on)

    def _edit(self, edit: Callable[[], None], done: Text, then: Callable[[], None] = lambda: None) -> None:
        async def work() -> None:
            await asyncio.to_thread(edit)  # it may wait for another's edit
            then()
            self.shell.tell(done, GOOD)
            self.shell.reload(config=True)

        self.shell.attempt(work)

    def _run(self, name: str) -> None:
        run = self._runs[name] = _Run()
        task = run.task = asyncio.create_task(jobs.run_here(name, run.news.append, run.add))

        async def follow() -> None:
            try:
                while not (await asyncio.wait([task], timeout=_REDRAW_EVERY))[0]:
                    self.draw()
            finally:  # the UI may be ending, and the agent must not outlive it
                task.cancel()
                await asyncio.wait([task])
                del self._runs[name]
            self._details = None
            self.shell.reload()
            if not task.cancelled():
                ended = task.result()
                self.shell.tell(phrase("page.board.group", name=name, state=_outcome(ended.status).plain))

        self._sheet.anchor()
        self.shell.attempt(follow)


def _here() -> str:
    try:
        return from_home(str(Path.cwd()))
    except OSError:  # the folder has been removed
        return ""


def _outcome(status: str) -> Content:
    label = Phrase(f"page.run.{status}")  # not `phrase`, which stands for every code that starts so
    return words(label, ACCENT if status == RunStatus.RUNNING else GOOD if RunStatus(status).ok else BAD)


def _ended(run: JobRun, now: float) -> Content:
    facts = (
        format_clock(run.started_at, now),
        None if run.duration is None else format_duration(run.duration),
        None
        if run.tokens is None
        else phrase("page.run.tokens", count=phrase("cli.number", value=run.tokens), n=run.tokens),
    )
    heading = dotted(_outcome(run.status).stylize("bold"), *(words(fact, QUIET) for fact in facts))
    return lines(heading, words(run.detail), words(tail(run.answer, _LONGEST)))
