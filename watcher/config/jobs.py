"""The `[[jobs]]` tables."""

import re
from collections.abc import Mapping
from typing import Literal, Self, get_args

from watcher.config.fields import OwnPrompt, Stripped, Switch, Text, UserPath, one_of, one_or_more
from watcher.config.section import After, Before, SettingError
from watcher.config.work import Name, When, WorkConfig

PLACEHOLDER = "{topic}"
TOPIC_POOLS = ("tech", "english", "medical", "legal", "psychology", "history")
_LARGEST_POOL = 10_000
_HEADLESS_ONLY = ("cwd", "model", "command", "worktree", "lesson_description")
_WORKTREE_ONLY = ("verify", "verify_rounds", "verify_timeout", "remote", "base", "branch_prefix")


def _branch_prefix(prefix: str) -> str:
    if not re.fullmatch(r"(?:\w[\w-]*[/.]?)?(?:(?<=[/.])\w[\w-]*[/.]?)*", prefix) or ".lock/" in prefix:
        raise ValueError('git cannot start a branch name with this; write it like "jobs/"')
    return prefix


_Notify = Literal["always", "trouble"]
Prompts = Before[tuple[OwnPrompt, ...], one_or_more]


class JobConfig(WorkConfig, frozen=True, kw_only=True):
    when: When

    prompt: OwnPrompt | None = None
    prompt_file: UserPath | None = None
    templates: Prompts = ()
    topics: Prompts = ()
    lesson: Name | None = None
    lesson_description: OwnPrompt | None = None
    persona: UserPath | None = None

    session: Text | None = None
    cwd: UserPath | None = None

    notify: Before[_Notify, one_of(get_args(_Notify))] = "always"
    all_clear: Text | None = None

    worktree: Switch = False
    branch_prefix: After[Stripped, _branch_prefix] = "panesitter/"

    @property
    def topic_pool(self) -> str:
        """The built-in one that its lessons come from, if any."""
        return self.lesson.lower() if self.lesson and not self.lesson_description else ""

    @property
    def draws_prompts(self) -> bool:
        return bool(self.templates or self.lesson)

    @classmethod
    def read(cls, table: Mapping[str, object]) -> Self:
        job = super().read(table)
        if not job.worktree and (key := next((key for key in _WORKTREE_ONLY if key in job.given), None)):
            raise SettingError(f"{key} needs worktree = true")
        return job

    def __post_init__(self) -> None:
        super().__post_init__()
        self._knows_its_lesson()
        self._has_one_prompt()
        self._has_one_place()

    def _knows_its_lesson(self) -> None:
        if self.lesson_description and not self.lesson:
            raise ValueError('lesson_description needs the name of your category, like lesson = "astronomy"')
        if self.topic_pool and self.topic_pool not in TOPIC_POOLS:
            raise ValueError(
                f"no built-in lesson is called {self.lesson!r}; choose from {', '.join(TOPIC_POOLS)}, "
                "or give a category of your own a lesson_description"
            )

    def _has_one_prompt(self) -> None:
        if sum(map(bool, (self.prompt, self.prompt_file, self.templates, self.lesson))) != 1:
            raise ValueError("give exactly one of prompt, prompt_file, templates and lesson")
        if self.topics and not self.templates:
            raise ValueError(f'topics need templates in place of a prompt, like templates = ["Explain {PLACEHOLDER}"]')
        if any((PLACEHOLDER in template) != bool(self.topics) for template in self.templates):
            raise ValueError(f"give topics and put {PLACEHOLDER} in every template, or do neither")
        if len(self.templates) * len(self.topics) > _LARGEST_POOL:
            raise ValueError(f"templates and topics make over {_LARGEST_POOL:,} prompts; give fewer")

    def _has_one_place(self) -> None:
        if self.session and self.persona:
            raise ValueError(
                "a running session cannot take a job's persona; move persona to its [[sessions]] table, "
                "or remove session"
            )
        if self.session and (key := next((key for key in _HEADLESS_ONLY if getattr(self, key)), None)):
            raise ValueError(f"{key} is for headless jobs; remove either it or session")
        if self.worktree and not self.cwd:
            raise ValueError("worktree needs cwd, the folder of a git repository")
