"""Every setting, with its default."""

import re
from collections import Counter
from typing import Annotated, Literal, get_args

from msgspec import Meta

from detectors import State
from detectors.rules import Region
from watcher.common.times import MINUTE
from watcher.config.backlogs import BacklogConfig
from watcher.config.fields import (
    Duration,
    HoursOfDay,
    OwnPrompt,
    Pattern,
    PositiveDuration,
    Stripped,
    Switch,
    Text,
    TimeOfDay,
    UserPath,
    WebAddress,
    one_of,
    one_or_more,
    percentage,
    whole_number,
)
from watcher.config.hosts import HostConfig, without_keys_of_ssh
from watcher.config.jobs import JobConfig
from watcher.config.section import After, Before, Section
from watcher.policy.actions import Event
from watcher.policy.inputs import Settings
from watcher.tmux import client, versions
from watcher.wording.language import ENGLISH, Language


def check_token(token: str) -> str:
    if token and not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise ValueError("this is not a bot token; copy the whole of it, like 123456:ABC-def…, from @BotFather")
    return token


def check_chat(chat: object) -> str:
    cleaned = str(chat).strip()
    if cleaned and not re.fullmatch(r"-?\d+|@\w+", cleaned, re.ASCII):
        raise ValueError("this is not a chat id, which is a number; `panesitter init` finds yours")
    return cleaned


def check_session_name(name: str) -> str:
    # tmux would rename or expand these, and the session would never be found again.
    if re.search(r"[:#\\$]|;$|^[%=]|[\x00-\x1f\x7f-\x9f]", name):
        raise ValueError(f"tmux cannot keep the session name {name!r}; leave out : # $ \\ ; % = and tabs")
    if "." in name and not versions.keeps_dots_in_names(client.installed_version()):
        raise ValueError(f"tmux cannot keep the session name {name!r} before 3.7a; leave out the dot")
    return name


def _project_name(name: str) -> str:
    if not name.isprintable() or len(name) > 60:
        raise ValueError("give a name of one line, with at most 60 characters")
    return name


def _commands(commands: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"/[\w:-]+", command) for command in commands):
        raise ValueError('give slash commands without arguments, like ["/compact"]')
    return commands


Events = Before[tuple[Before[Event, one_of(Event)], ...], one_or_more]
QuietMode = Literal["silent", "summary"]
Theme = Literal["dark", "light", "catppuccin", "dracula", "gruvbox", "nord", "solarized", "plain"]


class Watch(Section, frozen=True):
    secrets = ("dead_man_url",)

    interval: PositiveDuration = 1
    command: Text = "claude"
    start_if_missing: Switch = True
    only_named: Switch = True
    capture_lines: Before[Annotated[int, Meta(ge=0, le=100_000)], whole_number] = 500
    dead_man_url: WebAddress | None = None
    dead_man_every: PositiveDuration = MINUTE


class Resume(Section, frozen=True):
    text: OwnPrompt = "continue"
    margin: Duration = 60
    stagger: Duration = 15
    cooldown: Duration = 180
    fallback_wait: PositiveDuration = 300
    error_wait: PositiveDuration = 15
    max_attempts: Before[Annotated[int, Meta(ge=1)], whole_number] = 8
    max_per_day: Before[Annotated[int, Meta(ge=0)], whole_number] | None = None
    compact: Switch = False


class Restart(Section, frozen=True):
    wait: PositiveDuration = 5
    max_attempts: Before[Annotated[int, Meta(ge=0)], whole_number] = 5


class Alerts(Section, frozen=True):
    delay: Duration = 5
    finished_after: Duration = MINUTE
    stalled_after: PositiveDuration = 20 * MINUTE
    unknown_after: Duration = MINUTE
    quiet_hours: HoursOfDay | None = None
    quiet_mode: Before[QuietMode, one_of(get_args(QuietMode))] = "silent"


class Prompts(Section, frozen=True):
    allow_commands: After[Before[tuple[Stripped, ...], one_or_more], _commands] = ("/compact",)
    allow_file_mentions: Switch = False
    hold_on_question: Switch = False


class Quota(Section, frozen=True):
    reserve: Before[Annotated[float, Meta(ge=0, le=100)], percentage] = 0


class Telegram(Section, frozen=True):
    secrets = ("token",)

    token: After[Stripped, check_token] = ""
    chat_id: Before[str, check_chat] = ""
    topic: Before[int, whole_number] | None = None
    owners: Before[tuple[Before[int, whole_number], ...], one_or_more] = ()
    send_only: Switch = False
    api_url: WebAddress | None = None
    events: Events = tuple(Event)

    def __post_init__(self) -> None:
        if self.token and not self.chat_id:
            raise ValueError("there is a bot token but no chat_id; set TELEGRAM_CHAT_ID, or run `panesitter init`")


class Destination(Section, frozen=True):
    secrets = ("url",)

    url: Text
    name: Stripped = ""
    events: Events = tuple(Event)

    @property
    def label(self) -> str:
        """Names the destination in logs and in the state, where its URL must not be."""
        import hashlib

        scheme = self.url.partition("://")[0] if "://" in self.url else "notify"
        return self.name or f"{scheme}-{hashlib.sha256(self.url.encode()).hexdigest()[:4]}"


class Report(Section, frozen=True):
    daily_at: TimeOfDay | None = None


class Web(Section, frozen=True):
    enabled: Switch = False
    host: Text = "127.0.0.1"
    port: Before[Annotated[int, Meta(ge=1, le=65535)], whole_number] = 8765


class Ui(Section, frozen=True):
    language: Before[Language, one_of(get_args(Language))] = ENGLISH
    theme: Before[Theme, one_of(get_args(Theme))] = "dark"


class Session(Section, frozen=True):
    name: After[Text, check_session_name]
    command: Text | None = None
    cwd: UserPath | None = None
    boot_prompt: OwnPrompt | None = None
    persona: UserPath | None = None
    resume_text: OwnPrompt | None = None


class Project(Section, frozen=True):
    name: After[Text, _project_name]
    cwd: UserPath
    command: Text | None = None
    session: After[Text, check_session_name] | None = None
    persona: UserPath | None = None

    @property
    def session_name(self) -> str:
        return self.session or re.sub(r"[:#\\$.;]|^[%=@]", "_", self.name)


class UserRule(Section, frozen=True):
    name: Text
    state: Before[State, one_of(State)]
    pattern: Pattern
    agent: Text | None = None
    region: Before[Region, one_of(Region)] | None = None


class UserAgent(Section, frozen=True):
    name: Text
    process: Pattern
    prompt: Pattern


class Config(Section, frozen=True):
    watch: Watch = Watch()
    resume: Before[Resume, Resume.read] = Resume()
    restart: Restart = Restart()
    alerts: Alerts = Alerts()
    prompts: Prompts = Prompts()
    quota: Quota = Quota()
    telegram: Telegram = Telegram()
    report: Report = Report()
    web: Web = Web()
    ui: Ui = Ui()
    notify: tuple[Destination, ...] = ()
    sessions: tuple[Session, ...] = ()
    projects: tuple[Project, ...] = ()
    rules: tuple[UserRule, ...] = ()
    agents: tuple[UserAgent, ...] = ()
    jobs: tuple[Before[JobConfig, JobConfig.read], ...] = ()
    backlogs: tuple[BacklogConfig, ...] = ()
    hosts: tuple[Before[HostConfig, without_keys_of_ssh], ...] = ()

    def __post_init__(self) -> None:
        names = {
            "sessions": [session.name for session in self.sessions],
            "projects": [project.name.lower() for project in self.projects],
            "notify": ["telegram", "console", *(destination.label for destination in self.notify)],
            "agents": [agent.name for agent in self.agents],
            "jobs": [job.name for job in self.jobs],
            "backlogs": [backlog.name for backlog in self.backlogs],
            "hosts": [host.name for host in self.hosts],
        }
        for table, listed in names.items():
            for name, times in Counter(listed).items():
                if times > 1:
                    raise ValueError(f"[[{table}]]: the name {name!r} is taken; give each a name of its own")

    def session(self, name: str) -> Session | None:
        return next((session for session in self.sessions if session.name == name), None)

    def project(self, name: str) -> Project | None:
        """In any case, since a phone changes capitals unasked."""
        return next((project for project in self.projects if project.name.lower() == name.lower()), None)

    def command_of(self, place: Session | Project | None) -> str:
        return (place and place.command) or self.watch.command

    @property
    def only_watched(self) -> set[str]:
        """Empty if every session is watched."""
        return {session.name for session in self.sessions if self.watch.only_named}

    def settings_for(self, session_name: str) -> Settings:
        session = self.session(session_name)
        return Settings(
            resume_text=(session and session.resume_text) or self.resume.text,
            margin=self.resume.margin,
            stagger=self.resume.stagger,
            cooldown=self.resume.cooldown,
            fallback_wait=self.resume.fallback_wait,
            error_wait=self.resume.error_wait,
            max_attempts=self.resume.max_attempts,
            then_hourly="max_attempts" not in self.resume.given,
            max_per_day=self.resume.max_per_day,
            restart_wait=self.restart.wait,
            max_restarts=self.restart.max_attempts,
            alert_delay=self.alerts.delay,
            finished_after=self.alerts.finished_after,
            stalled_after=self.alerts.stalled_after,
            unknown_after=self.alerts.unknown_after,
            compact=self.resume.compact,
            hold_on_question=self.prompts.hold_on_question,
        )
