"""The config in force, and the detectors that it asks for."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from detectors import Detector
from watcher.common import paths
from watcher.common.errors import UserError

if TYPE_CHECKING:
    from detectors.registry import Registry
    from watcher.config.model import Config


def detectors_for(config: "Config") -> "Registry":
    from detectors.custom import CustomAgent
    from detectors.registry import load_detectors
    from detectors.rules import Rule

    try:
        rules = [(rule.agent, Rule(rule.name, rule.state, rule.pattern, rule.region)) for rule in config.rules]
        agents = [
            CustomAgent(agent.name, agent.process, agent.prompt, [rule for owner, rule in rules if owner == agent.name])
            for agent in config.agents
        ]
        own = {agent.name for agent in agents}
        return load_detectors([(owner, rule) for owner, rule in rules if owner not in own], agents)
    except ValueError as error:
        raise UserError(f"{paths.config_file()}: {error}") from None


class LiveConfig:
    """Loaded when first needed, so that a broken config does not stop a command that has no use for it."""

    def __init__(self, named_sessions: Sequence[str] = ()) -> None:
        self._named_sessions = named_sessions
        self._loaded = self._seen = _file_stamp()

    @cached_property
    def text(self) -> str:
        from watcher.config.load import read_text

        return read_text(paths.config_file())

    @cached_property
    def config(self) -> "Config":
        from watcher.config.load import parse_config

        return parse_config(self.text, self._named_sessions)

    @cached_property
    def registry(self) -> "Registry":
        return detectors_for(self.config)

    def detector(self, name: str) -> Detector:
        if name not in self.registry.detectors:
            raise UserError(f"no agent is called {name!r}; use one of {', '.join(self.registry.detectors)}")
        return self.registry.detectors[name]

    def edited(self) -> "LiveConfig | None":
        """A fresh setup, once, when the file has changed and then stood still between two calls."""
        previous, self._seen = self._seen, _file_stamp()
        if self._seen != previous or self._seen == self._loaded:
            return None
        self._loaded = self._seen
        return LiveConfig(self._named_sessions)

    def check(self) -> None:
        """Load everything now. Raises UserError if any of it is broken."""
        self.adopt(self)

    def adopt(self, other: "LiveConfig") -> None:
        self.config, self.registry, self.text = other.config, other.registry, other.text

    def would_be_wiped_by(self, other: "LiveConfig") -> bool:
        """A file that is missing or empty is being moved, relinked or saved. One with only a comment is meant so."""
        import tomllib

        return not other.text.strip() and bool(tomllib.loads(self.text))


def _file_stamp() -> tuple[int, int, int] | None:
    try:
        stat = paths.config_file().stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size
