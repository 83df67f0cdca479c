"""Passwords given to one-letter options, whose meaning depends on the program."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from detectors.patterns import lazy_regex
from watcher.common.masking.values import Value, open_quotes, value_after, value_at
from watcher.common.masking.words import can_run
from watcher.common.masking.wrapping import GAP, Span

_PASSWORD_OPTIONS = {
    r"sshpass|login|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|7z[az]?|(?:un)?rar": "p",
    r"(?:redis|valkey|keydb)-(?:cli|benchmark)": "a",
    r"(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub": "P",
    r"ldap(?:search|add|modify|delete|whoami|passwd)|add-(?:generic|internet)-password": "w",
    r"(?:unlock|create)-keychain": "p",
    r"ssh-keygen": "NP",
    r"openssl": "k",
}
_MYSQL = lazy_regex(r"mysql\w*|mariadb[\w-]*")
"""Here a password touches its `-p`. A word after a lone one names the database."""
_PROGRAMS = lazy_regex("|".join(f"({names})" for names in _PASSWORD_OPTIONS))
_GLUED = lazy_regex(r"(?:sshpass|redis-cli|mysql(?:dump|admin)?)\Z")
"""Gemini's title for a command runs its lines, and the word before them, together."""
_LETTERS = list(_PASSWORD_OPTIONS.values())
_TAKES_NO_PASSWORD = lazy_regex(
    r"ps|top|lsof|diff|patch|install|journalctl|date|pytest|cargo|podman|chroot|tmux|claude|tsc"
)
"""More programs whose `-p` and `-u` mean something else."""
_RUNS_ANOTHER = lazy_regex(r"sudo|env|exec|ssh|xargs|python[\d.]*|node|npx|(?:ba|z)?sh|perl|ruby")
_FETCHES = ("curl", "wget", "http", "https", "xh")

_REACH = 400
"""How far a program's options may be from it."""
_TOKEN = lazy_regex(
    r"""
    (?P<end>[;&|]|\n[ \t│]*+\n|(?<=\s)--(?=\s))  # what follows a lone -- is another program's
    | (?<![^\s│"'`(\[])(?P<option>--[a-z-]++|-[sSfLkivOIG]{1,4}(?=u\s)u|-[A-Za-z])
    | (?<![^\s│"'`(/;&|])(?P<word>\w[\w.-]*+)(?=[\s│"']|\Z)
    """,
    re.VERBOSE,
)
_ANY_OPTION = lazy_regex(r"-(?<!\w-)[-A-Za-z]")
_BEFORE_VALUE = lazy_regex(rf"""=|["'],[ ]?(?=["'])|{GAP}{{0,200}}+""")
_USER_OPTION = lazy_regex(r"-[sSfLkivOIG]*u|-U|--(?:proxy-)?user(?:name)?|--login")
_ARGUMENT = lazy_regex(r"[^\s│-]")
_NAMES_SOMETHING = lazy_regex(r"-[hdknp]|--(?:host|name|database)")
_NO_ARGUMENT = lazy_regex(r"(?:mkdir|cp|ls|git|docker|ssh|scp|rsync) ")
"""These start a command even after an option: a detector's summary runs a script's lines together."""
_USER_AND_PASSWORD = lazy_regex(r"(?P<user>[^\s:%]*)[:%](?P<password>(?!//).+)", re.DOTALL)
_IN_ADDRESS = lazy_regex(r"(?<![^\s│])[^\s│/][^\s│]*+(?<=/)\Z")
"""What comes before the last word of a URL, which may be that of a program."""
_USER_VARIABLE = lazy_regex(r"""["']?\$\{\w{1,60}\}:""")
_PORTS = lazy_regex(r"(?:[\d.]{7,15}:)?\d{1,5}(?:[:,-]\d{1,5})*(?:/(?:tcp|udp))?")


@dataclass
class _Command:
    program: str = ""
    start: int = 0
    letters: str = ""
    """Its options that are known to take a password."""
    is_harmless: bool = False
    has_user: bool = False
    if_user: list[Span] = field(default_factory=list)
    """Values that are passwords if it names a user too."""

    @property
    def takes_password(self) -> bool:
        """It is known to, and its arguments are its own: `sshpass -e ssh` runs another program."""
        return self.program in _FETCHES or (bool(self.letters) and self.program != "sshpass")


def passwords(text: str) -> Iterator[Span]:
    if not _ANY_OPTION.search(text):  # most prose has none, and is masked at every look
        return
    command, skip_to, named_at = _Command(), 0, -1
    for token in _TOKEN.finditer(text):
        if token.start() < skip_to:
            continue
        if token.start() - command.start > _REACH:
            command = _Command(start=token.start())
        if not token["option"]:
            command = command if token.start() == named_at else _next_command(text, token, command)
            continue
        gap = _BEFORE_VALUE.match(text, token.end())
        assert gap
        is_on_its_row = command.takes_password and gap[0] == " " and not _NO_ARGUMENT.match(text, gap.end())
        if is_on_its_row or _USER_OPTION.fullmatch(token[0]) or _NAMES_SOMETHING.fullmatch(token[0]):
            named_at = gap.end()  # a user or a host may be called git, and a database export
        if span := _password(text, token[0], gap.span(), command):
            skip_to = span[1]
            yield span
        if command.has_user:
            yield from command.if_user
            command.if_user.clear()


def _next_command(text: str, token: re.Match[str], current: _Command) -> _Command:
    word = token["word"] or ""
    if word and current.program in _FETCHES and _IN_ADDRESS.search(text, max(token.start() - _REACH, 0), token.start()):
        return current
    if glued := _GLUED.search(word):
        word = glued[0]
    if known := _PROGRAMS.fullmatch(word):
        return _Command(word, token.start(), _LETTERS[(known.lastindex or 0) - 1])
    if _MYSQL.fullmatch(word):
        return _Command(word, token.start(), "p")
    if word in _FETCHES:
        return _Command(word, token.start())
    is_program = can_run(word) or bool(_TAKES_NO_PASSWORD.fullmatch(word))
    if not (token["end"] or is_program):
        return current
    # A statement in quotes, as in `mysql -e "a; b"`, is only an argument.
    if (current.letters or current.takes_password) and open_quotes(text[current.start : token.start()]):
        return current
    return _Command(word, token.start(), is_harmless=is_program and not _RUNS_ANOTHER.fullmatch(word))


def _password(text: str, option: str, gap: Span, command: _Command) -> Span | None:
    """Also notes in the command what the option tells of it."""
    if command.is_harmless:
        return None
    is_attached = gap[0] == gap[1]
    if option[1:] in tuple(command.letters):
        value = value_after(text, gap, is_required=not _MYSQL.fullmatch(command.program))
        if value and is_attached and command.program == "openssl":
            return None  # its long options have one dash
        if value and _MYSQL.fullmatch(command.program) and not is_attached and _may_be_database(value):
            return None
        return value.span if value else None
    if _USER_OPTION.fullmatch(option):
        # The user of `sudo -u` is not that of the command that it runs.
        is_own = gap[0] - command.start > len(command.program) + 4 or not _RUNS_ANOTHER.fullmatch(command.program)
        command.has_user |= is_own and bool(_ARGUMENT.match(text, gap[1]))
        return _after_user(text, gap, command) if is_own else None
    if option in ("-a", "--auth") and command.program in _FETCHES:
        return _after_user(text, gap, command)
    if option in ("-p", "-P") and not command.letters and (value := value_after(text, gap)):
        is_long_option = is_attached and not value.is_quoted and re.fullmatch(r"[a-z-]+", value.text)
        if not is_long_option and not _PORTS.fullmatch(value.text):
            command.if_user.append(value.span)
    return None


def _may_be_database(value: Value) -> bool:
    return bool(re.fullmatch(r"[a-z_]+", value.text) or _PORTS.fullmatch(value.text))


def _after_user(text: str, gap: Span, command: _Command) -> Span | None:
    """The password of `user:password`, or of Samba's `user%password`."""
    if variable := _USER_VARIABLE.match(text, gap[1]):
        value = value_at(text, variable.end())
        return value.span if value else None
    value = value_after(text, gap, is_required=True)
    pair = value and _USER_AND_PASSWORD.fullmatch(text, *value.span)
    if value and not pair and value.text.endswith(":") and (quoted := value_at(text, value.span[1])):
        return quoted.span
    if not pair or not value_at(pair["password"], 0):
        return None
    is_owner = pair["user"].isdigit() and pair["password"].isdigit()
    return None if is_owner and command.program not in _FETCHES else pair.span("password")
