"""The page's calls, with no watcher behind them."""


async def test_each_call_answers_in_words(owner, stored_agent):
    own, later = stored_agent().id, "No watcher is running; this takes effect when one starts."
    queued = {"done": True, "text": "Queued for work with id 1: no watcher is running.", "dialog_open": False}
    assert await owner.call(own, "send", text="hello") == queued
    assert (await owner.call(own, "queue", text="!ls"))["text"].startswith("Refused: text that starts with !")
    assert await owner.call(own, "unqueue", prompt=1) == {"done": True, "text": "Removed from the queue."}
    assert await owner.call(own, "auto-resume", on=False) == {"done": True, "text": later}
    assert await owner.call(own, "lift-hold") == {"done": True, "text": later}
    assert (await owner.call(own, "continue"))["text"].endswith("because no watcher is running.")
    assert await owner.call(1, "continue") == {"done": False, "text": "That agent is no longer watched."}
