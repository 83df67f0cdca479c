"""An agent's answer, as a run keeps it."""

from watcher.common.excerpts import head
from watcher.common.phrases import phrase
from watcher.common.privacy import redact
from watcher.wording import in_english

_LONGEST_ANSWER = 200_000


def bounded(answer: str) -> str:
    answer = redact(answer)
    cut = len(answer) - _LONGEST_ANSWER
    return head(answer, _LONGEST_ANSWER) + (f"\n{in_english(phrase('turn.answer_cut', n=cut))}" if cut > 0 else "")
