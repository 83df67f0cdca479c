"""Questions, plans and a full context: what the owner can settle without attaching."""

from watcher.wording.table import Table

_ALERTS: Table = {
    "questions.asked": ("asks a question, and needs your answer", "asks {n} questions, and needs your answers"),
    "questions.how": (
        "Answer with a button, a reply or `panesitter answer`.",
        "Answer each with a button or a reply, or use `panesitter answer`.",
    ),
    "questions.multiple": "Several options may be chosen.",
    "questions.multiple_in": "Several options may be chosen in {which}.",
    "input.plan": "asks for permission to start its plan",
    "input_detail.plan": "A reply or `panesitter answer` sends feedback. To start the plan, attach.",
    "input.full": "needs you: its context is full",
    "input_detail.full": "The button or `panesitter compact` compacts it, and the work goes on.",
    "input_detail.still_full": "Compacting did not make room. Attach, and use /clear or /rewind.",
    "button.compact": "Compact and continue",
    "why.plan": "asks for permission to start its plan, which only you can give",
    "why.full": "its context is full; `panesitter compact` lets it go on",
    "finished.prompt": "Prompt: {prompt}",
    "finished.question": "Its answer ends in a question.",
    "finished.waits_for_reply": "The queue waits for your reply, or for `panesitter resume` or /resume.",
    "history.finished": "{prompt} → {answer}",
    "reason.ends_in_question": "it asked a question, and has had no reply",
    "held.for_reply": "{reason:sentence} Send it a reply, or let the queue go on with `panesitter resume` or /resume.",
}

_FOLLOW_UPS: Table = {
    "asked.answer": "to answer it in words",
    "asked.compact": "to compact and continue",
    "typed_for.closing": "closing the dialog that you answered",
    "typed_to.answer": "your answer",
    "typed_to.feedback": "your feedback on its plan",
    "typed_to.compact": "its context is full",
    "typed_to.go_on": "its context was compacted",
    "why_sending.answer": "being sent your answer",
    "why_sending.feedback": "being sent your feedback",
    "why_sending.compact": "about to compact its full context",
    "why_sending.go_on": "compacting its context; it continues after that",
    "follow_up_sent.answer": "Your answer was sent.",
    "follow_up_sent.feedback": "Your feedback was sent. It stays in plan mode: attach to start a plan.",
    "follow_up_sent.compact": "Compacting. It is told to continue when that is done.",
    "follow_up_sent.go_on": "It was told to continue.",
    "follow_up_held.answer": "has not been sent your answer yet",
    "follow_up_held.feedback": "has not been sent your feedback yet",
    "follow_up_held.compact": "needs you: its context is full, and compacting is held",
    "follow_up_held.go_on": "has compacted its context, but the resume is held",
    "follow_up_failed.answer": "was not sent your answer",
    "follow_up_failed.feedback": "was not sent your feedback",
    "follow_up_failed.compact": "was not compacted",
    "follow_up_failed.go_on": "did not go on after compacting",
    "follow_up.waits": "Not sent yet: {reason}. It will be sent as soon as it can be.",
    "follow_up.not_sent": "It was not sent: {reason}. Look at the screen.",
    "compacted": "resumed after compacting its full context",
    "compacted.detail": "Its earlier work is now a summary.",
    "reason.slow_agent": "the agent is still busy",
    "reason.end_out_of_sight": "the end of the conversation is out of sight",
    "reason.watcher_cut_off": "the watcher was interrupted",
    "reason.still_open": "its dialog is still open, so answer it again",
    "reason.you_stopped_it": "you stopped the turn",
    "reason.stopped_compacting": "a limit or an error stopped the compacting",
    "refusal.answered_already": "an answer is on its way already",
    "refusal.compacting_already": "it is being compacted or answered already",
    "refusal.not_full": "its screen shows no full context that panesitter can compact",
}

# What the agent is sent. They start with our words, so that no label or reply can be taken for a command.
_TO_THE_AGENT: Table = {
    "to_agent.answers": (
        "I closed your question to answer it here. {answers}",
        "I closed your questions to answer them here. {answers}",
    ),
    "to_agent.answer": 'To "{question}": {answer}.',
    "to_agent.option": 'option {number}, "{label}"',
    "to_agent.no_answer": "no answer",
    "to_agent.feedback": "I have not approved your plan. My feedback on it: {words}",
}

_ANSWERING: Table = {
    "question.none": "{name} has no open question or plan that can be answered from here; look at its screen",
    "question.not_seen_yet": "the watcher has not seen that dialog; `panesitter status` says whether one runs",
    "question.no_option": "its question has no such option",
    "question.no_answer": "no answer is given",
    "question.one_each": (
        "it asks {n} question; give one answer",
        "it asks {n} questions; give one answer for each, with quotes around several words",
    ),
    "question.one_only": "only one option may be chosen there",
    "question.too_many": ("it asks only {n} question", "it asks only {n} questions"),
    "question.is_command": "a command is no answer; dismiss the dialog first",
    "question.how": "Answer with `panesitter answer {name} ANSWER...`: one number, label or text for each question.",
    "question.how_plan": "`panesitter plan {name}` shows its plan, and `panesitter answer {name} TEXT` sends feedback.",
    "send_at.question": "Refused: {name} asks a question. `panesitter answer` shows and answers it.",
    "send_at.plan": (
        "Refused: {name} asks for permission to start its plan. Attach to give it. `panesitter answer` sends feedback."
    ),
    "send.in_plan_mode": "It is in plan mode, and a prompt cannot end that: attach to start a plan.",
    "bot.answer_first.question": "Not sent: {name} asks this first. Answer with a button or a reply, or use /queue.",
    "bot.answer_first.plan": (
        "Not sent: {name} asks for permission to start its plan. Attach to give it. A reply to this sends feedback."
    ),
    "bot.answer.not_sent": "Nothing is sent yet.",
    "bot.answer.next": "Now question {letter}, with a button or a reply.",
    "bot.answer.more": "Choose all the options that you want, then send.",
    "bot.answer.send": "Send answers",
}

SENTENCES = _ALERTS | _FOLLOW_UPS | _TO_THE_AGENT | _ANSWERING
