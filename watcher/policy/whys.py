"""What an agent's `why` already says, so that it is not said twice."""

from watcher.common.phrases import Phrase, Text, phrase

PAUSED = phrase("reason.paused")


def tells_of(why: Text, reason: Text) -> bool:
    return why == reason or (isinstance(why, Phrase) and why.params.get("reason") == reason)


def tells_of_pause(why: Text) -> bool:
    return tells_of(why, PAUSED)


def is_held(why: Text) -> bool:
    return isinstance(why, Phrase) and why.code == "why.held"


def tells_of_queue(why: Text) -> bool:
    return isinstance(why, Phrase) and why.code == "why.queue_held"
