"""The prompts of lessons. A file in topics/ holds its subject, a blank line, and then one topic a line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from watcher.common.text import shorten
from watcher.config.jobs import PLACEHOLDER, JobConfig
from watcher.context import Context
from watcher.jobs import planning, pool, store
from watcher.jobs.store import JobState
from watcher.wording.language import Language

_LATEST = 30
_DECORATION = ' \t#*_`">'
_LANGUAGES: dict[Language, str] = {
    "en": "English",
    "zh": "Simplified Chinese",
    "ru": "Russian",
    "de": "German",
    "fr": "French",
}
_FORM = (
    "Answer in {language}, in at most 120 words, with one concrete example. Put only the topic's title on the first "
    "line. It is read on a phone, so write short paragraphs of plain text, without Markdown or tables. "
    "Use no tools, and ask nothing back."
)


def built_in(name: str) -> tuple[str, list[str]]:
    """Its subject and its topics."""
    subject, _, *topics = (Path(__file__).with_name("topics") / f"{name}.txt").read_text("utf-8").splitlines()
    return subject, topics


def pool_size(job: JobConfig) -> int:
    return len(built_in(job.topic_pool)[1]) if job.topic_pool else 0


def draw(context: Context, job: JobConfig, now: float) -> str:
    """Call it in the transaction that records the run."""
    states = _states(context, job, now)
    latest = _latest(states)
    if job.topic_pool:
        subject, topics = built_in(job.topic_pool)
        used = list(dict.fromkeys(key for state in states for key in state.pool_used))
        topic, now_used = pool.draw([PLACEHOLDER], topics, used, Random(), avoid=latest)
        _remember(context, [replace(state, pool_used=now_used) for state in states], topic)
        task = f"The subject is {subject}\nThe topic is: {topic}."
    else:
        task = f"The subject is {job.lesson}: {job.lesson_description}\nChoose one narrow, worthwhile topic in it."
    avoid = f"The latest lessons were on these topics, so do not repeat them: {'; '.join(latest)}." if latest else ""
    form = _FORM.format(language=_LANGUAGES[context.config.ui.language])
    return "\n".join(filter(None, ["Teach me one short lesson.", task, avoid, form]))


def remember_title(context: Context, job: JobConfig, answer: str, now: float) -> None:
    """For a category of the user's own, where only the answer tells what the topic was."""
    lines = (line.strip(_DECORATION) for line in answer.splitlines())
    # Not a rule, nor an opening such as "Here is your lesson:".
    if title := next((line for line in lines if any(map(str.isalnum, line)) and line[-1] not in ":："), None):
        # In the next prompt, Claude Code would take a word after an @ for a file to read.
        _remember(context, _states(context, job, now), shorten(title.replace("@", ""), 80))


def _states(context: Context, job: JobConfig, now: float) -> list[JobState]:
    """Jobs on one subject share what was taught, or the evening could repeat the morning."""
    others = (each for each in context.config.jobs if _subject(each) == _subject(job))
    return [planning.state_of(context, each, now) for each in {each.name: each for each in (job, *others)}.values()]


def _subject(job: JobConfig) -> tuple[str, str]:
    return (job.lesson or "").lower(), job.topic_pool


def _latest(states: Sequence[JobState]) -> list[str]:
    return list(dict.fromkeys(topic for state in states for topic in state.latest_topics))[-_LATEST:]


def _remember(context: Context, states: Sequence[JobState], topic: str) -> None:
    latest = (*(each for each in _latest(states) if each != topic), topic)[-_LATEST:]
    for state in states:
        store.save_state(context.db, replace(state, latest_topics=latest))
