"""The part of `init` that connects Telegram."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from msgspec.structs import replace

from watcher.common.errors import UserError
from watcher.config.model import Telegram
from watcher.operations import pairing
from watcher.operations.init.inputs import InitFlags, InitInputs, clean_token, same_bot, telegram_settings
from watcher.operations.pairing import PairedChat
from watcher.operations.trial_alert import telegram_notifier, try_one
from watcher.wording.times import format_duration


def check_enough_is_given(flags: InitFlags, inputs: InitInputs) -> None:
    """For a run that may not ask."""
    if not (inputs.given_token or inputs.saved_token):
        raise UserError(
            "no bot token was given, and init cannot ask here; "
            "set TELEGRAM_BOT_TOKEN, pipe it to --token -, or pass --no-telegram"
        )
    # With the token piped in, someone may still be there to read the code.
    if not (inputs.given_chat or inputs.saved_chat or flags.pair or sys.stdout.isatty()):
        raise UserError("no chat was given, and init cannot ask here; pass --chat-id ID, or --pair to wait for a code")


def connect(flags: InitFlags, inputs: InitInputs, *, may_ask: bool) -> Telegram | None:
    """None if the user skips it."""
    token, name = _working_token(inputs, may_ask=may_ask)
    if not token:
        return None
    origin = " from TELEGRAM_BOT_TOKEN" if token == inputs.given_token and not flags.token else ""
    print(f"The token{origin} works: your bot is @{name}.")
    chat_id = "" if flags.pair else inputs.given_chat or _saved_chat(inputs, token, may_ask=may_ask)
    chat = PairedChat(chat_id) if chat_id else _pair(inputs, token, name)
    settings = telegram_settings(flags, inputs, token, chat, paired=not chat_id)
    return _tested(settings) if flags.test else settings


def _working_token(inputs: InitInputs, *, may_ask: bool) -> tuple[str, str]:
    """The token and its bot's name, or two empty strings."""
    token = inputs.given_token or inputs.saved_token
    if not may_ask:
        return token, asyncio.run(pairing.bot_name(token, inputs.api_url))
    if token and not inputs.given_token and not typer.confirm("Keep the bot that is in the config?", default=True):
        token = ""
    if not token:
        print("Alerts can reach your phone through a Telegram bot of your own.")
        print("To make one, send /newbot to https://t.me/BotFather, which answers with a token.")
    while token := token or typer.prompt("Bot token (hidden; Enter skips)", "", hide_input=True, show_default=False):
        try:
            token = clean_token(token)
            return token, asyncio.run(pairing.bot_name(token, inputs.api_url)) if token else ""
        except (ValueError, UserError) as error:
            print(f"That did not work: {error}.")
            token = ""
    return "", ""


def _saved_chat(inputs: InitInputs, token: str, *, may_ask: bool) -> str:
    if not (inputs.saved_chat and may_ask):
        return inputs.saved_chat
    # A new bot may not write to anyone who has not written to it first.
    keep = same_bot(token, inputs.saved_token) and typer.confirm(f"Keep sending to chat {inputs.saved_chat}?", True)
    return inputs.saved_chat if keep else ""


def _pair(inputs: InitInputs, token: str, name: str) -> PairedChat:
    with _only_reader(inputs, token):
        code = pairing.new_code()
        print("\nNow show the bot where to write. Open this link, and press Start:")
        print(f"\n    https://t.me/{name}?start={code}\n")
        print("Or send this to the bot, or in a group or topic that it is in:")
        print(f"\n    /start@{name} {code}\n")
        print(f"Waiting up to {format_duration(inputs.patience)} for it…")
        chat = asyncio.run(pairing.wait_for_code(token, inputs.api_url, code, inputs.patience, print))
    if chat is None:
        raise UserError("the code did not arrive, and nothing was saved; run init again, or pass --chat-id ID")
    if chat.owners:
        topic = f", topic {chat.topic}" if chat.topic else ""
        print(f"Got it: group {chat.id}{topic}. The bot takes orders there from you, user {chat.owners[0]}.")
    else:
        print(f"Got it: your private chat, {chat.id}.")
    return chat


@contextmanager
def _only_reader(inputs: InitInputs, token: str) -> Iterator[None]:
    """Keeps this machine's watchers from taking the code."""
    lock = pairing.try_bot_lock()
    if not lock and (not inputs.saved_token or same_bot(token, inputs.saved_token)):
        print("A running watcher reads the bot's messages, and would take the code.")
        print("Stop it from another terminal, with `panesitter service stop` or Ctrl-C. Waiting…")
        deadline = time.monotonic() + inputs.patience
        while not (lock := pairing.try_bot_lock()):
            if time.monotonic() > deadline:
                raise UserError("the watcher still runs, and nothing was saved; stop it, or pass --chat-id ID")
            time.sleep(0.2)
    try:
        yield
    finally:
        if lock:
            lock.release()


def _tested(settings: Telegram) -> Telegram:
    notifier = telegram_notifier(settings)
    if failure := asyncio.run(try_one(notifier)):
        raise UserError(f"the test message failed, and nothing was saved: {failure}")
    print("Sent you a test message.")
    # The group may have become a supergroup, with another id.
    return replace(settings, chat_id=notifier.chat_id)
