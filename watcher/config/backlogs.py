"""The `[[backlogs]]` tables."""

from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from watcher.common.phrases import phrase
from watcher.config.fields import OneOrMore, OwnPrompt, PositiveDuration, Section, Text, UserPath, WebAddress
from watcher.config.work import Argument, Name, WorkConfig
from watcher.wording import in_english

MOST_WORKERS = 32
BUILT_IN_JUDGES = ("correctness", "tests", "security", "simplicity")
Texts = Annotated[tuple[Text, ...], OneOrMore]


class Judge(Section):
    model_config = ConfigDict(defer_build=True)

    name: Name
    prompt: OwnPrompt | None = None
    """None for a built-in one."""
    model: Argument | None = None
    url: WebAddress | None = None
    """The web app that it looks at."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_name(cls, value: object) -> object:
        if not isinstance(value, str | dict):
            raise ValueError('write each judge like "tests", or like { name = "api", prompt = "…" }')
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_a_brief(self) -> Self:
        if not self.prompt and self.name not in BUILT_IN_JUDGES:
            raise ValueError(in_english(phrase("judge.unknown", name=self.name, names=", ".join(BUILT_IN_JUDGES))))
        return self


class BacklogConfig(WorkConfig):
    cwd: UserPath
    file: Text | None = None
    """The checklist. A relative path starts at `cwd`."""
    branch: Argument | None = None
    protected: Texts = ()
    workers: int = Field(default=2, ge=1, le=MOST_WORKERS)

    judges: Annotated[tuple[Judge, ...], OneOrMore] = ()
    review_rounds: int = Field(default=2, ge=0, le=20)
    guardrails: Texts = ()

    refill_below: int = Field(default=0, ge=0, le=100)
    max_waves: int | None = Field(default=None, ge=1)
    max_time: PositiveDuration | None = None
    max_tokens: int | None = Field(default=None, ge=1)

    @property
    def is_scheduled(self) -> bool:
        return self.enabled and self.when is not None

    @model_validator(mode="after")
    def _judges_differ(self) -> Self:
        names = [judge.name for judge in self.judges]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two judges are called {twice!r}; give each a name of its own")
        return self

    @model_validator(mode="after")
    def _refill_can_work_and_end(self) -> Self:
        if self.refill_below and not self.judges:
            raise ValueError("refill_below needs judges, who propose the cards")
        if self.refill_below and not (self.max_waves or self.max_time or self.max_tokens):
            raise ValueError("a run that refills never ends by itself; give max_waves, max_time or max_tokens")
        return self
