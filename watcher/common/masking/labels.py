"""Passwords that a name announces: assignments, long options, headers, addresses and statements."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from detectors.patterns import lazy_regex
from watcher.common.masking.values import Value, value_after, value_at
from watcher.common.masking.words import is_readable
from watcher.common.masking.wrapping import GAP, Span

_GAP = rf"{GAP}{{1,200}}+"
_HINT = lazy_regex(r"pass|pw|psk|secret|token|key|auth|cred", re.IGNORECASE)
_NAME = lazy_regex(r"[\w.-]++", re.ASCII)
_WORDS = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD = lazy_regex(
    r"\w*(?:password|passwd|passphrase|passcode|secret)|(?:db|ssh|root|admin|user|bind|my|store|key|src|dest|require)?"
    r"(?:pass|pwd?)|(?:pg|\w*sql|mongo|redis|smtp|mail|ftp|ldap|proxy|vpn)(?:pass|pwd?)|masterauth|psk"
)
_TOKEN = lazy_regex(r"\w*token|(?:api|access|secret|private|auth|license|master|encryption|signing|account)key")
_PERHAPS = lazy_regex(r"key|auth|credentials?|creds")
_QUALIFIERS = lazy_regex(r"prod|production|dev|staging|test|local|live|old|new|base|value|confirmation|v")
_ABOUT_A_SECRET = lazy_regex(r"name|id|arn|file|path|dir|ur[il]|cmd|command|ttl|length|limit|expiry|timeout|seconds")
_NOT_A_VALUE = frozenset({"no", "ask", "with", "prompt", "show", "skip", "use", "has", "is"})
"""Names with these are switches, or name a program that asks."""
_ATTACHED = lazy_regex(r"-p(?!ass|w)\w+")
"""As in `-psecret`, which is the password itself."""
_KEYWORD = lazy_regex(r"none|null|nil|true|false|yes|no|undefined|str|string|bytes|bool|int|any|required|id=.*", re.I)

_ASSIGNS = lazy_regex(
    rf"""
    (?:\\?["']\]?)?
    (?: (?P<tight>=(?![=~>])|:-|>(?=[^<>\n]{{1,200}}</))
      | (?P<spaced>{_GAP}(?:[:?]?=|=>)|:[ ]?(?:str|string)[ ]?=|:=|=>)(?![=~>])
      | \s{{1,40}}+value:  # as Kubernetes lists variables
      | (?P<colon>[ ]?:(?!:))
    )
    """,
    re.VERBOSE,
)
_SPACE = lazy_regex(rf"{GAP}{{0,200}}+")
_BEFORE_ARGUMENT = lazy_regex(rf"""["'],[ ]?(?=["'])|{_GAP}""")
_TAKES_A_WORD = lazy_regex(rf"\b(?:set|ENV|login{_GAP}\S+|config(?:{_GAP}-\S+)?){_GAP}(?:\S+:)?\Z")
_IN_CALL = lazy_regex(r"""(?:define|setdefault|[gs]etenv|putenv|environ\.get)\(["']\Z""")
_ASKS = lazy_regex(r"\b(?:psql|pg_\w+|mysql\w*|mariadb) [^;&|\n]*\Z")
_MARGIN = lazy_regex(r"""(?:\A|\n)[\s│+\d-]*\Z""")
_ENDS_ITEM = lazy_regex(r"""[ \t]{0,200}+(?:[\n│…,}#"'`;&|]|\\n|\Z)""")
_ENDS_LINE = lazy_regex(r"[ \t]{0,200}+(?:[\n│#…]|\Z)")
_GOES_ON_AS_CODE = lazy_regex(r"[(\[]")
_ATTRIBUTE = lazy_regex(r"[A-Za-z_]\w*(?:\.(?:[A-Za-z]+|\w*_\w*))+(?:[(\[].*)?|[a-z_]+[(\[].*")
_OF_AN_OBJECT = lazy_regex(r"\A(?:self|this|args|os|config|settings)\.|[_(\[]")
_CODE = lazy_regex(rf"{_ATTRIBUTE.pattern}|[a-z]*(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[\[{{].*|\w*\(.*|\w+[):;]+")

_INTRODUCES = lazy_regex(
    rf"""
    \b(?: (?i:authorization)["']?:{GAP}{{0,200}}+["']?(?i:basic|bearer|token|bot|(?:api-?)?key){_GAP}
        | (?P<prose>(?:(?i:bearer|password{_GAP}is|authorization:|set{_GAP}requirepass)|AUTH){_GAP}
            | (?:redis-cli|mysqladmin|nmcli)[ ][^;&|\n]{{0,200}}?\b(?:auth|password){_GAP}
          )
        | (?:lftp{_GAP}-u{_GAP}["']?[\w.@-]{{1,100}}+,|sudo[ ]-\w?S[ ][^;&|<\n]{{1,200}}+<<<[ ]?)
        | secret{_GAP}set{_GAP}\w{{1,100}}+{_GAP}(?:-b|--body){_GAP}
        | htpasswd{_GAP}-(?=\w{{0,4}}b)(?:\w*n\w*|\w+{_GAP}\S{{1,200}}+){_GAP}[\w.@-]{{1,100}}+{_GAP}
        | (?i:identified{_GAP}(?:with{_GAP}\w++{_GAP})?by|(?<![-\w])password){_GAP}(?=\\?')
        | auth(?:=|\s=\s|:\s|(?<=Auth))[(\[]["'][^"'\n]{{1,100}}["'],[ ]?(?=["'])
        | (?i:cookie):[ ][\w-]{{1,60}}=
    )
    """,
    re.VERBOSE,
)
_IN_ADDRESS = lazy_regex(
    r"""
    ://[^\s/:"']{0,100}+:(?P<password>[^\s/"'`;|]{1,256}(?:;[\w;]{0,256}+)?)@
    | ://[\w.%-]{0,100}+:(?![\d$%{]\w*+\}?/)(?P<with_slash>[^\s"'`;|@]{1,256}+)@  # as base64 has; not a port and a path
    | ://\w{1,100}+:(?P<cut_off>[A-Za-z][^\s/"'`;|@]{2,256}+)(?<=[-.!?,])(?=[ \t]{0,400}+(?:\n|\Z))  # by a dialog
    | ://(?P<token>[\w-]{20,256}+)@
    | \bsqlplus[ ](?:-\w[ ])?\w{1,64}+/(?P<oracle>[^\s"'`;&|<>@]{1,256}+)
    | (?<![^\s"'=])[\w.-]{1,64}+:(?!//)
      (?: (?P<before_path>[^\s/"'`;|@<>]{1,256}+)@(?=tcp\(|(?!sha\d+:)[\w.-]{1,100}+[:/])
        | (?P<before_name>[^\s/"'`;|@<>]{1,256}+)@(?!sha\d+:)(?=[a-z])
      )
    """,
    re.VERBOSE,
)
_FED = lazy_regex(
    rf"""
    \b(?:echo|printf){_GAP}(?:(?:-n|-e|["']%s(?:\\n)?["']){_GAP})?
    (?=[^|\n]{{1,300}}+\|[^|;&\n]{{0,200}}?(?:--password-stdin|--with-token|\bsudo[ ]-\w?S|\bchpasswd|\bpasswd\b))
    """,
    re.VERBOSE,
)


class _Kind(Enum):
    PASSWORD = auto()
    TOKEN = auto()  # a parser's are plain words
    PERHAPS = auto()  # most keys are a table's


def passwords(text: str) -> Iterator[Span]:
    covered = 0
    for name in _NAME.finditer(text) if _HINT.search(text) else ():
        is_candidate = name.start() >= covered and _HINT.search(name[0])
        if is_candidate and (kind := _kind_of(name[0])) and (value := _value_of(text, name, kind)):
            covered = value.span[1]
            yield value.span
    yield from _introduced(text)
    for address in _IN_ADDRESS.finditer(text):
        span = address.span(address.lastgroup or 0)
        secret = text[span[0] : span[1]]
        is_user = (address["token"] or address["before_name"]) and _is_plain(secret)
        if "$(" not in secret and value_at(secret, 0) and not is_user:
            yield span


def _introduced(text: str) -> Iterator[Span]:
    for pattern in (_INTRODUCES, _FED):
        covered = 0
        for lead in pattern.finditer(text):
            gap = lead.start() + len(lead[0].rstrip(" \t\n│\\")), lead.end()
            if lead.start() >= covered and (value := value_after(text, gap)):
                covered = value.span[1]
                if lead.lastgroup != "prose" or not _is_plain(value.text):
                    yield value.span


def _kind_of(name: str) -> _Kind | None:
    """By its last word: DB_PASSWORD holds a secret, and PASSWORD_FILE does not."""
    words = [word.lower() for word in _WORDS.findall(name[-100:])]
    while words and _QUALIFIERS.fullmatch(words[-1]):
        words.pop()
    if not words or _NOT_A_VALUE.intersection(words[:2]) or name.endswith(".") or _ATTACHED.fullmatch(name):
        return None
    if _PASSWORD.fullmatch(words[-1]):
        return _Kind.PASSWORD
    if _TOKEN.fullmatch(words[-1]) or _TOKEN.fullmatch("".join(words[-2:])):
        return _Kind.TOKEN
    if name.isupper() and not _ABOUT_A_SECRET.fullmatch(words[-1]):
        # A variable may say last whose it is, as TOKEN_GITHUB does.
        leading = [*words[:-1], *map("".join, pairwise(words[:-1]))]
        if any(_PASSWORD.fullmatch(word) or _TOKEN.fullmatch(word) for word in leading):
            return _Kind.PERHAPS
    return _Kind.PERHAPS if _PERHAPS.fullmatch(words[-1]) else None


def _value_of(text: str, name: re.Match[str], kind: _Kind) -> Value | None:
    before = text[max(name.start() - 80, 0) : name.start()]
    is_option = name[0].startswith("-")
    if assigns := _ASSIGNS.match(text, name.end()):
        value = _assigned(text, name[0], assigns, starts_line=bool(_MARGIN.search(before)))
    elif (is_option or _TAKES_A_WORD.search(before)) and (gap := _BEFORE_ARGUMENT.match(text, name.end())):
        value = value_after(text, gap.span())
        # "Set password to" is prose, and a database client may end its line by asking for its password.
        takes_none = name[0].isalpha() or (is_option and "\n" in gap[0] and _ASKS.search(before))
        if value and takes_none and not value.is_quoted and _is_plain(value.text):
            return None
    elif name[0].isupper() and _IN_CALL.search(before) and (gap := _BEFORE_ARGUMENT.match(text, name.end())):
        value = value_after(text, gap.span())
    else:
        return None
    if value is None or _KEYWORD.fullmatch(value.text) or (len(value.text) < 3 and not re.search(r"\w", value.text)):
        return None
    if kind is _Kind.PERHAPS:
        is_setting = is_option or (name[0].isupper() and "_" in name[0]) or "auth" in name[0].lower()
        is_file = re.search(r"[/.]", value.text) and is_readable(value.text)
        return value if is_setting and len(value.text) >= 6 and not (is_file or _is_plain(value.text)) else None
    if kind is _Kind.TOKEN:
        is_setting = is_option or name[0].isupper() or name[0].lower() != "token"
        is_worded = len(value.text) < 6 or (_is_plain(value.text) and not (assigns and assigns["tight"]))
        return value if is_setting or not is_worded else None
    is_count = name[0] == "pass" and value.text.isdigit() and len(value.text) < 4
    return None if is_count else value


def _assigned(text: str, name: str, assigns: re.Match[str], *, starts_line: bool) -> Value | None:
    """Code has these names too, with other code for a value."""
    if assigns["tight"]:
        # `PASS= make` sets nothing, and runs make.
        value = value_at(text, assigns.end())
        if value is None or value.is_quoted or name.isupper() or name.startswith("-"):
            return value
        in_call, is_attribute = text.startswith((",", ")"), value.span[1]), _ATTRIBUTE.fullmatch(value.text)
        is_argument = in_call and (is_attribute or _is_plain(value.text))
        is_code = is_argument or (is_attribute and _OF_AN_OBJECT.search(value.text))
        is_code = is_code or _GOES_ON_AS_CODE.match(text, value.span[1])
        return None if is_code else value
    space = _SPACE.match(text, assigns.end())
    assert space
    value = value_after(text, space.span(), ends_line=starts_line)
    if value is None or value.is_quoted:
        return value
    is_verdict = name in ("PASS", "Pass") and assigns["colon"]
    if is_verdict:
        return None
    if any(map(str.isdigit, value.text)) and not _ATTRIBUTE.fullmatch(value.text) and not value.text.endswith(":"):
        return value
    # As a Compose file sets a variable. In code, such a value would be a name.
    is_variable = name.isupper() and assigns["colon"] and starts_line and _ENDS_LINE.match(text, value.span[1])
    if is_variable and re.fullmatch(r"[a-z]+(?:_[a-z]+)+", value.text):
        return value
    if _CODE.fullmatch(value.text) or _GOES_ON_AS_CODE.match(text, value.span[1]):
        return None
    is_setting = not (re.search(r"self\.|this\.", name) or "]" in assigns[0]) and "\n" not in space[0]
    return value if not _is_plain(value.text) or (is_setting and _ENDS_ITEM.match(text, value.span[1])) else None


def _is_plain(value: str) -> bool:
    """Words, with nothing that marks a password."""
    return len(value) <= 40 and not any(map(str.isdigit, value)) and all(map(is_readable, value.split()))
