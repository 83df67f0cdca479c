"""Which program a process runs, seen through interpreters and links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename

from detectors.patterns import lazy_regex

_INTERPRETER = lazy_regex(r"-?(?:node(?:js)?|bun|deno|python|pypy|ruby|perl|(?:ba|da|z|k)?sh)[\d.]*", re.IGNORECASE)
_INLINE_CODE = lazy_regex(r"-[a-z]*c|--eval|--print|-p")
_INTERPRETER_OPTIONS_WITH_VALUE = {"-r", "--require", "--import", "--loader", "-X", "-W", "-o", "--rcfile"}
# Native agents carry these tools in their own binary, and run them under these names.
_EMBEDDED_TOOLS = {"rg", "grep", "ugrep", "find", "bfs", "apply_patch", "codex-linux-sandbox"}
_SHELL = lazy_regex(r"-?(?:(?:a|ba|da|z|m?k|t?c|fi|pw|xon|elvi)?sh|nu)")
# Editors, pagers and multiplexers: each acts on some keys itself.
_HAS_KEY_BINDINGS = lazy_regex(
    r"\.?(vi|[gnm]?vim|emacs|hx|helix|kak|micro|nano|less|mc|rlwrap"
    r"|screen|tmux|zellij|dtach|abduco|dvtm|mtm|shpool|mprocs)"
    r"(?:[-.](?:\d+|basic|tiny|nox|gtk3?|appimage|(?:un)?wrapped))*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Program:
    paths: tuple[str, ...]
    """What it goes by: its script, or its command and the file behind that."""
    arguments: tuple[str, ...]
    is_script: bool = False

    def goes_by(self, pattern: str) -> bool:
        return any(path_ends_with(path, pattern) for path in self.paths)


def path_ends_with(path: str, pattern: str) -> bool:
    return bool(pattern and re.search(rf"(?:^|/)(?:{pattern})$", path))


def renamed(name: str) -> str:
    """A regex for what a program is called once a wrapper has taken its name, as in Nix."""
    return rf"\.?{name}(?:[-_.](?:(?:un)?wrapped_*|raw|real|orig(?:inal)?|bin|native))+(?:\.(?:exe|[cm]?js|py|sh))?"


def is_interactive_shell(argv: Sequence[str]) -> bool:
    return bool(_SHELL.fullmatch(basename(argv[0]))) and all(word.startswith("-") for word in argv[1:])


def name_with_key_bindings(program: Program) -> str:
    """Its plain name, if it is an editor, a multiplexer or the like."""
    matches = (_HAS_KEY_BINDINGS.fullmatch(basename(path)) for path in program.paths)
    return next((match[1].lower() for match in matches if match), "")


def find_program(argv: Sequence[str], executable: str) -> Program:
    words = [word.strip() for word in argv]
    while words and not words[-1]:  # a rewritten title leaves padding
        words.pop()
    executable = executable.removesuffix(" (deleted)")  # replaced by an upgrade
    command, *arguments = words or [executable]
    if _INTERPRETER.fullmatch(basename(command)):
        return _script(arguments)
    if basename(command) in _EMBEDDED_TOOLS:
        return Program((command,), tuple(arguments))
    return Program((command, executable), tuple(arguments))


def _script(arguments: list[str]) -> Program:
    while arguments:
        word = arguments.pop(0)
        if _INLINE_CODE.fullmatch(word):
            break
        if word in _INTERPRETER_OPTIONS_WITH_VALUE:
            del arguments[:1]
        elif not word.startswith("-") and word != "run":
            return Program((word,), tuple(arguments), is_script=True)
    return Program((), ())


@dataclass(frozen=True)
class CommandLine:
    """How to tell an agent's interactive runs from its other ones. Each field is a regex."""

    path: str
    headless_flags: str
    headless_commands: str
    options_with_value: str
    """Those that take exactly one."""
    switches: str
    """Those that take none. Any other option may take every word after it, so no command is looked for there."""

    def is_interactive(self, argv: Sequence[str], executable: str) -> bool:
        program = find_program(argv, executable)
        if not program.goes_by(self.path):
            return False
        arguments, may_be_command = iter(program.arguments), True
        for word in arguments:
            if word == "--":
                break
            if re.fullmatch(self.headless_flags, word.partition("=")[0]):
                return False
            if may_be_command and re.fullmatch(self.headless_commands, word):
                return False
            if re.fullmatch(self.options_with_value, word):
                next(arguments, None)
            elif not re.fullmatch(rf"(?s:-[\w-]+=.*)|{self.switches}", word):
                may_be_command = False
        return True
