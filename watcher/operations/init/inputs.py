"""What `init` knows before it asks anything: from its flags, then the environment, then the file."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import tomlkit

from watcher.common import paths, privacy
from watcher.common.errors import UserError
from watcher.common.times import parse_duration
from watcher.config.load import environment_has, parse_config, read_text
from watcher.config.model import Config, Telegram, check_chat, check_session_name, check_token
from watcher.operations.pairing import PairedChat


@dataclass(frozen=True)
class InitFlags:
    token: str | None = field(default=None, repr=False)
    chat_id: str | None = None
    topic: int | None = None
    owners: tuple[int, ...] = ()
    api_url: str | None = None
    send_only: bool | None = None
    pair: bool = False
    wait: str = "5m"
    telegram: bool = True
    test: bool = True
    sessions: tuple[str, ...] = ()
    command: str | None = None
    statusline: bool | None = None
    """Whether Claude Code's status line should feed the quota. None if the user has not said."""
    lessons: bool = False
    yes: bool = False


@dataclass(frozen=True)
class InitInputs:
    config: Config
    """The file, without its token and chat id."""
    saved_token: str = field(repr=False)
    saved_chat: str
    given_token: str = field(repr=False)
    given_chat: str
    api_url: str | None
    patience: float


def gather(flags: InitFlags, read_token: Callable[[], str]) -> InitInputs:
    """Raises UserError for anything wrong that `init` would not replace. `read_token` is for `--token -`."""
    for name in flags.sessions:
        _checked("--session", check_session_name, name)
    if not flags.telegram and (flags.token or flags.chat_id or flags.pair):
        raise UserError("--no-telegram does not go with --token, --chat-id or --pair; leave one out")
    if flags.pair and flags.chat_id:
        raise UserError("--pair finds the chat that --chat-id gives; leave one out")
    config, saved = _read_file()
    try:
        api_url = Telegram.read({"api_url": flags.api_url or config.telegram.api_url}).api_url
    except ValueError:
        raise UserError("--api-url: give an address that starts with http:// or https://") from None
    token = read_token() if flags.token == "-" else flags.token
    if token is not None and not token.strip():
        raise UserError("--token: it is empty; give the bot token from @BotFather")
    return InitInputs(
        config,
        _if_valid(clean_token, saved["token"]),
        _if_valid(check_chat, saved["chat_id"]),
        _given("--token", token, "TELEGRAM_BOT_TOKEN", clean_token) if flags.telegram else "",
        _given("--chat-id", flags.chat_id, "TELEGRAM_CHAT_ID", check_chat) if flags.telegram else "",
        api_url,
        float(_checked("--wait", lambda text: str(parse_duration(text)), flags.wait)),
    )


def clean_token(text: str) -> str:
    # People copy it out of an API address too, where it follows "bot".
    token = check_token(text.strip().strip("\"'").removeprefix("bot"))
    privacy.keep_secret(token, token.partition(":")[2])
    return token


def same_bot(token: str, other: str) -> bool:
    return token.partition(":")[0] == other.partition(":")[0]


def telegram_settings(flags: InitFlags, inputs: InitInputs, token: str, chat: PairedChat, *, paired: bool) -> Telegram:
    """A chat that stays the same keeps its owners, and its topic unless it was `paired` anew."""
    saved = inputs.config.telegram
    if chat.id == inputs.saved_chat:
        owners = tuple(dict.fromkeys((*saved.owners, *chat.owners)))
        chat = replace(chat, topic=chat.topic if paired else saved.topic, owners=owners)
    return Telegram(
        token=token,
        chat_id=chat.id,
        topic=flags.topic or chat.topic,
        owners=flags.owners or chat.owners,
        send_only=saved.send_only if flags.send_only is None else flags.send_only,
        api_url=inputs.api_url,
    )


def _read_file() -> tuple[Config, dict[str, str]]:
    text = read_text(paths.config_file())
    try:
        data: dict[str, Any] = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        parse_config(text)  # says what is wrong, and where
        raise
    table = data["telegram"] if isinstance(data.get("telegram"), dict) else {}
    saved = {key: str(table.pop(key, "")) for key in ("token", "chat_id")}
    return parse_config(tomlkit.dumps(data), environment={}), saved


def _given(flag: str, value: str | None, variable: str, check: Callable[[str], str]) -> str:
    if value:
        return _checked(flag, check, value)
    return _checked(variable, check, os.environ[variable]) if environment_has(variable) else ""


def _checked(origin: str, check: Callable[[str], str], value: str) -> str:
    try:
        return check(value)
    except ValueError as error:
        raise UserError(f"{origin}: {error}") from None


def _if_valid(check: Callable[[str], str], value: str) -> str:
    try:
        return check(value)
    except ValueError:
        return ""
