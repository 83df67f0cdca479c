"""The `[[backlogs]]` tables."""

from typing import Annotated

from msgspec import Meta

from watcher.common.phrases import phrase
from watcher.config.fields import OwnPrompt, PositiveDuration, Text, UserPath, WebAddress, one_or_more, whole_number
from watcher.config.section import Before, Section
from watcher.config.work import Argument, Name, WorkConfig
from watcher.wording import in_english

MOST_WORKERS = 32
BUILT_IN_JUDGES = ("correctness", "tests", "security", "simplicity")
Texts = Before[tuple[Text, ...], one_or_more]


class Judge(Section, frozen=True):
    name: Name
    prompt: OwnPrompt | None = None
    """None for a built-in one."""
    model: Argument | None = None
    url: WebAddress | None = None
    """The web app that it looks at."""

    def __post_init__(self) -> None:
        if not self.prompt and self.name not in BUILT_IN_JUDGES:
            raise ValueError(in_english(phrase("judge.unknown", name=self.name, names=", ".join(BUILT_IN_JUDGES))))


def _may_be_a_name(judge: object) -> object:
    if not isinstance(judge, str | dict):
        raise ValueError('write each judge like "tests", or like { name = "api", prompt = "…" }')
    return {"name": judge} if isinstance(judge, str) else judge


class BacklogConfig(WorkConfig, frozen=True, kw_only=True):
    cwd: UserPath
    file: Text | None = None
    """The checklist. A relative path starts at `cwd`."""
    branch: Argument | None = None
    protected: Texts = ()
    workers: Before[Annotated[int, Meta(ge=1, le=MOST_WORKERS)], whole_number] = 2

    judges: Before[tuple[Before[Judge, _may_be_a_name], ...], one_or_more] = ()
    review_rounds: Before[Annotated[int, Meta(ge=0, le=20)], whole_number] = 2
    guardrails: Texts = ()

    refill_below: Before[Annotated[int, Meta(ge=0, le=100)], whole_number] = 0
    max_waves: Before[Annotated[int, Meta(ge=1)], whole_number] | None = None
    max_time: PositiveDuration | None = None
    max_tokens: Before[Annotated[int, Meta(ge=1)], whole_number] | None = None

    @property
    def is_scheduled(self) -> bool:
        return self.enabled and self.when is not None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._judges_differ()
        self._refill_can_work_and_end()

    def _judges_differ(self) -> None:
        names = [judge.name for judge in self.judges]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two judges are called {twice!r}; give each a name of its own")

    def _refill_can_work_and_end(self) -> None:
        if self.refill_below and not self.judges:
            raise ValueError("refill_below needs judges, who propose the cards")
        if self.refill_below and not (self.max_waves or self.max_time or self.max_tokens):
            raise ValueError("a run that refills never ends by itself; give max_waves, max_time or max_tokens")
