"""The mock's two-way half, as the real library sees it."""

import asyncio

import pytest
from telegram.error import BadRequest, Conflict, InvalidToken

from notifiers import Button, Message
from notifiers.telegram import keyboard, make_bot
from tests.support.telegram_mock import TelegramMock


@pytest.fixture
def mock():
    with TelegramMock() as mock:
        yield mock


@pytest.fixture
async def bot(mock):
    async with make_bot(mock.token, mock.url) as bot:
        yield bot


async def test_a_long_poll_wakes_for_a_message_and_an_offset_confirms_it(mock, bot):
    poll = asyncio.create_task(bot.get_updates(timeout=30))
    await asyncio.to_thread(mock.wait_until, lambda: "getUpdates" in dict(mock.calls), 10, lambda: "no poll")
    mock.say("/status")
    (update,) = await poll

    assert (update.message.text, update.effective_user.id) == ("/status", mock.user_id)
    assert await bot.get_updates() == (update,)
    assert await bot.get_updates(update.update_id + 1) == await bot.get_updates() == ()


async def test_every_kind_of_update_is_understood(mock, bot):
    await bot.send_message(mock.chat_id, "Asking", reply_markup=keyboard(Message("", buttons=(Button("Go", "go"),))))
    alert = mock.wait_for("Asking")
    mock.say("yes", reply_to=alert, date=1000)
    mock.say("hi", user_id=7, chat_id=-100, topic=3, forwarded=True)
    mock.say("/stop", edited=True)
    mock.press(alert, "Go")
    reply, group, edited, press = await bot.get_updates()
    await press.callback_query.answer("Done")
    await press.callback_query.edit_message_reply_markup(None)
    await bot.set_my_commands([("status", "Show the agents")])

    assert (reply.message.reply_to_message.message_id, reply.message.date.timestamp()) == (alert["message_id"], 1000)
    assert (group.effective_chat.type, group.message.message_thread_id) == ("supergroup", 3)
    assert group.message.forward_origin
    assert (edited.message, edited.edited_message.text) == (None, "/stop")
    assert (press.callback_query.data, mock.answers[0]["text"], mock.edits[0]["buttons"]) == ("go", "Done", {})
    assert mock.commands == [{"command": "status", "description": "Show the agents"}]


async def test_refuses_what_telegram_would(mock, bot):
    for text in ("a < b", "<b>open", "<b><i>x</b></i>", "<div>x</div>", "<b> </b>", "😀" * 2049):
        with pytest.raises(BadRequest):
            await bot.send_message(mock.chat_id, text, parse_mode="HTML")
    with pytest.raises(BadRequest, match="not found"):
        await bot.send_message(999, "hello")
    mock.token = "1:revoked"
    with pytest.raises(InvalidToken):
        await bot.get_me()


async def test_a_fault_lasts_until_recovery(mock, bot):
    mock.fail("getUpdates", 409, "Conflict: terminated by other getUpdates request", times=None)
    for _ in range(2):
        with pytest.raises(Conflict):
            await bot.get_updates()
    mock.recover()

    assert await bot.get_updates() == ()
