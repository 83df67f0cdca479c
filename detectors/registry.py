"""Every detector in use: built in, from packages and from the config, each with the user's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points

from detectors.base import Detector
from detectors.claude import ClaudeDetector
from detectors.codex import CodexDetector
from detectors.copilot import CopilotDetector
from detectors.gemini import GeminiDetector
from detectors.opencode import OpenCodeDetector
from detectors.rules import Rule
from detectors.user_rules import WithUserRules

ENTRY_POINT_GROUP = "panesitter.detectors"


@dataclass(frozen=True)
class Registry:
    detectors: dict[str, Detector]
    problems: tuple[str, ...] = ()
    """Plug-ins that could not be loaded, each with its cause."""


def load_detectors(rules: Sequence[tuple[str | None, Rule]] = (), agents: Sequence[Detector] = ()) -> Registry:
    """Each rule comes with its agent's name, or None for all agents. Raises ValueError for a bad name or pattern."""
    built_in = (ClaudeDetector(), CodexDetector(), GeminiDetector())
    detectors: dict[str, Detector] = {each.name: each for each in built_in}
    problems = _add_plug_ins(detectors)
    for agent in agents:
        if agent.name in detectors:
            raise ValueError(f'there is already an agent named "{agent.name}": choose another name')
        detectors[agent.name] = agent
    # A user may have described these two already, and then their own description goes first.
    for newer in (CopilotDetector(), OpenCodeDetector()):
        detectors.setdefault(newer.name, newer)
    for name, rule in rules:
        if name is not None and name not in detectors:
            raise ValueError(f'rule "{rule.name}" names an unknown agent "{name}": use one of {", ".join(detectors)}')
    for name, detector in detectors.items():
        if own := [rule for agent_name, rule in rules if agent_name in (None, name)]:
            detectors[name] = (
                detector.extended(own) if isinstance(detector, WithUserRules) else WithUserRules(detector, own)
            )
    return Registry(detectors, problems)


def _add_plug_ins(detectors: dict[str, Detector]) -> tuple[str, ...]:
    problems = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            loaded = entry.load()
            detector = loaded if isinstance(loaded, Detector) else loaded()
            if not isinstance(detector, Detector):
                raise TypeError(f"{entry.value} is not a Detector")
            if detector.name in detectors:
                raise ValueError(f'there is already an agent named "{detector.name}"')
            detectors[detector.name] = detector
        except (Exception, SystemExit) as error:  # a broken plug-in must not stop the watcher
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            problems.append(f'detector plug-in "{entry.name}" was not loaded: {cause}')
    return tuple(problems)
