"""What the end of Claude Code's transcript says: the newest event, and the notices that follow it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from detectors.claude.background import TEAMMATE_RESTS
from detectors.claude.events import Event, Kind, events_backwards, is_alarming, mark
from detectors.claude.openings import (
    DRAWN_AS_AN_ANSWER,
    NOT_A_STOP,
    OPENS_LIKE_A_STOP,
    OPENS_LIKE_A_WARNING,
    is_only_a_quote,
)
from detectors.claude.rules import HOOK_BLOCKED, RETRY_COUNTDOWN
from detectors.layout import LastTurn, stop_and_prompt
from detectors.patterns import lazy_regex
from detectors.reading import Newest, OwnWait
from detectors.screen import Screen
from detectors.text import fingerprint, last_lines, unwrap

_EVENTS_READ = 120
_PROMPTS_IN_A_ROW = 8

_INTERRUPTION = lazy_regex(r"Interrupted\b|(?:User )?(?:[Rr]ejected|[Dd]eclined) (?:\w+ to|to answer|Claude)")
_END_OF_REJECTED_PLAN = lazy_regex(r" {5}╰─+╯")
_TOOL_CALL = lazy_regex(r"[\w:. -]{1,60}(?:\(MCP\))?\(")
_LOCAL_COMMAND = lazy_regex(
    r"/(?:context|model|status|usage[\w-]*|cost|rename|help|config|theme|effort|mcp|permissions|rate-limit-options"
    r"|extra-usage|upgrade|add-dir|export|copy|resume|plugins?|doctor|memory|tasks|color|btw)(?:\s|$)"
)
_BULLET_NOTICE = lazy_regex(
    r"Usage limit (?:reached(?: again)?|reset) ·|Automatic continue |Your usage limit has reset"
    r"|Streaming response ended.{0,80}Retrying"
    r"|Unknown (?:command: /|slash command: |skill: )|Args from unknown skill: |See the full changelog at:"
    r"|How is Claude doing|Background command \""
    rf"|(?:Agent|Dynamic workflow) \".*\" (?:failed|finished|completed|was stopped)|{TEAMMATE_RESTS}"
    r"|(?:\d+ )?[Bb]ackground .{0,300}?finish(?:ed)? before the previous session ended|No completion record was found"
)
_WAITING = lazy_regex(r"Usage limit reached|Automatic continue (?:cancelled|stopped)|Your usage limit has reset")
_WAIT_ARMED = lazy_regex(r"Usage limit reached.{0,30}continu\w+ (?:automatically|shortly)")
_WAIT_CANCELLED_BY_USER = lazy_regex(r"Automatic continue cancelled(?: · /rate-limit|$)")
_CHANGING_HINT = lazy_regex(r" (?:Continuing (?:automatically|shortly).*|Opening your options…|/[\w-]+ to [^·/]*\.)$")
_SPINNER = lazy_regex(r"[^…]{1,200}…(?: \(.*)?")
_TURN_CLOSED = lazy_regex(r"\S+ for \d+[hms]\b")
_BACKGROUND_WAIT = lazy_regex(r"Waiting for \d+ (?:background|local|dynamic)\b")
_STILL_RUNNING = lazy_regex(r"agents? still running")
_SUBAGENT_FAILED = lazy_regex(r"(Agent \".{0,200}?\" failed): (?:Agent terminated early due to an API error: )?(.*)")
_TOKENS = lazy_regex(r"[\d.]{1,8}k? tokens")
_RETRY = lazy_regex(RETRY_COUNTDOWN, re.IGNORECASE)


class Transcript:
    """Reads upwards from row `end` until it knows how the conversation ends."""

    def __init__(
        self,
        screen: Screen,
        end: int,
        width: int,
        *,
        coloured: bool,
        box_reports_error: bool = False,
        may_spin: bool = False,
    ) -> None:
        self._screen, self._end, self._width = screen, end, width
        self._coloured, self._box_reports_error, self._may_spin = coloured, box_reports_error, may_spin
        self._notices: list[str] = []  # newest first
        self._texts: dict[int, str] = {}
        self._stamped_done = False
        self._spinner_row = end
        self.closed = False
        """The line that closes a turn follows the newest event."""
        self.spinner = ""
        self.waits_for_agent = False
        self.note = ""
        self.turn = self._read(islice(events_backwards(screen, end), _EVENTS_READ))

    @property
    def own_wait(self) -> OwnWait:
        """What the last notice about the agent's own wait says."""
        notice = next((text for text in self._notices if _WAITING.match(text)), "")
        if _WAIT_ARMED.match(notice):
            return OwnWait.ARMED
        return OwnWait.CANCELLED if _WAIT_CANCELLED_BY_USER.match(notice) else OwnWait.NONE

    def _read(self, events: Iterator[Event]) -> LastTurn:
        for event in events:
            if event.kind is Kind.TOOLS and self.closed and self._follows_a_refusal(event):
                return self._turn(Newest.INTERRUPTION, event, events)
            if (newest := self._classify(event)) is not None:
                return self._turn(newest, event, events)
        if waiting := next((text for text in reversed(self._notices) if _WAITING.match(text)), ""):
            return LastTurn(Newest.STOP, waiting)  # the limit itself is off the screen
        return LastTurn(notice=self._notice(), progress=self._progress())

    def _follows_a_refusal(self, tools: Event) -> bool:
        """2.1.240 says "Ran 1 shell command" of a call that was dropped with the question beside it."""
        above = next((each for each in events_backwards(self._screen, tools.row) if each.kind is not Kind.RESULT), None)
        return above is not None and above.kind is Kind.BULLET and above.head.startswith("User declined to answer")

    def _notice(self) -> str:
        return self._notices[0] if self._notices else ""

    def _text(self, event: Event) -> str:
        if event.row not in self._texts:
            rows = event.unmarked_rows
            first_paragraph = rows[: rows.index("")] if event.kind is not Kind.RESULT and "" in rows else rows
            self._texts[event.row] = unwrap(first_paragraph, self._width)
        return self._texts[event.row]

    def _kind(self, event: Event) -> Kind:
        """With reduced motion the spinner is a bullet. Unlike an answer's, its words are in the bullet's colour."""
        if event.kind is not Kind.BULLET or self.closed or self.spinner or "" in event.rows:
            return event.kind
        if not _SPINNER.fullmatch(text := self._text(event)) or OPENS_LIKE_A_STOP.match(text):
            return event.kind
        if not self._coloured:
            return Kind.STAR if self._may_spin else event.kind
        bullet = self._screen.styles(event.row)[0]
        words = self._screen.styles(event.row if event.head else event.row + 1, event.column)
        return Kind.STAR if bullet.colour and not bullet.muted and words[:1] == [bullet] else event.kind

    def _classify(self, event: Event) -> Newest | None:
        """What an event is, or None for one that leaves the conversation as it was."""
        match self._kind(event):
            case Kind.STAR:
                self._read_star(event)
            case Kind.RESULT:
                return self._classify_result(event)
            case Kind.BULLET | Kind.NOTICE:
                return self._classify_message(event)
            case Kind.TOOLS:
                return Newest.OUTPUT
            case Kind.PROMPT:
                return Newest.PROMPT
            case Kind.BANNER:
                return Newest.NOTHING
            case Kind.COMMAND if event.head.split()[0] in ("/clear", "/new", "/reset"):
                return Newest.NOTHING
            case Kind.COMMAND if self.spinner:
                return Newest.PROMPT
            case Kind.COMMAND | Kind.SHELL:
                self.closed = self._stamped_done = False  # that line closed the command, not the turn above it
        return None

    def _read_star(self, event: Event) -> None:
        text = self._text(event)
        if _TURN_CLOSED.match(text):
            is_first = not self.closed
            self.closed, self._stamped_done = True, "· done" in text
            self.waits_for_agent = self.waits_for_agent or (is_first and bool(_STILL_RUNNING.search(text)))
        elif _BACKGROUND_WAIT.match(text):
            self.waits_for_agent = not self.closed
        elif not self.closed and ("…" in text or "retrying" in text.lower()):
            self.spinner, self._spinner_row = self.spinner or text, event.row

    def _classify_message(self, event: Event) -> Newest | None:
        text = self._text(event)
        if _INTERRUPTION.match(text) and (event.kind is Kind.NOTICE or not self.closed):
            return Newest.INTERRUPTION
        if self._is_notice(event, text):
            if text.startswith("Usage limit reset"):
                return Newest.PROMPT  # the agent's own `continue`
            self._note_subagent(text)
            self._notices.append(text)
            return None
        if self._is_error_message(event, text) or (event.kind is Kind.NOTICE and re.match(HOOK_BLOCKED, text)):
            return Newest.STOP
        if event.kind is Kind.NOTICE and not text.startswith("API Error"):
            self._notices.append(text)
            return None
        return Newest.OUTPUT

    def _is_notice(self, event: Event, text: str) -> bool:
        if not _BULLET_NOTICE.match(text):
            return False
        if event.kind is Kind.NOTICE or not _WAITING.match(text):
            return True
        # An answer can open with the same words, but is not coloured.
        if self._coloured:
            return any(style.muted or style.alarming for style in self._screen.styles(event.row, event.column)[:1])
        return not self._stamped_done

    def _is_error_message(self, event: Event, text: str) -> bool:
        # An answer that opens with "API Error" is drawn like a real one, but only an answer is stamped "done".
        if not self._box_reports_error and (self._stamped_done or is_only_a_quote(event, text)):
            return False
        if DRAWN_AS_AN_ANSWER.match(text):
            return True
        if self._coloured:
            return is_alarming(self._screen, event.row, event.column)
        if event.kind is Kind.NOTICE and self._box_reports_error:
            return True
        return bool(OPENS_LIKE_A_STOP.match(text)) and (not self.closed or "API Error" in text)

    def _classify_result(self, event: Event) -> Newest | None:
        owner = event.parent
        while owner is not None and owner.kind is Kind.RESULT:
            owner = owner.parent
        kind, text = self._kind(owner) if owner else None, self._text(event)
        is_first = event.parent is owner
        if owner and owner.kind is Kind.COMMAND and _LOCAL_COMMAND.match(owner.head):
            return None
        if kind is Kind.STAR and not (OPENS_LIKE_A_STOP.match(text) or _INTERRUPTION.match(text)):
            return None  # a tip or a task list
        if kind is Kind.SHELL and (is_first or not OPENS_LIKE_A_STOP.match(text)):
            return None
        if _RETRY.search(text) and not self.closed and (kind is Kind.PROMPT or text.startswith("API Error")):
            self.spinner, self._spinner_row = text, event.row
            return None
        if _INTERRUPTION.match(text) or (owner and owner.kind is Kind.BULLET and _INTERRUPTION.match(owner.head)):
            return Newest.INTERRUPTION
        if owner is None and not self.spinner and any(map(_END_OF_REJECTED_PLAN.fullmatch, event.rows[-1:])):
            return Newest.INTERRUPTION  # the line that says so has scrolled off the top
        if is_first and OPENS_LIKE_A_WARNING.match(text):
            return Newest.OUTPUT
        if not NOT_A_STOP.match(text) and self._is_error_result(event, owner, text):
            return Newest.STOP
        if kind is Kind.COMMAND:
            return Newest.OUTPUT if text.startswith("Compacted") else None
        is_tool = kind in (Kind.BULLET, Kind.TOOLS) or (owner is not None and owner.rows[0].startswith("  "))
        return Newest.OUTPUT if is_tool else None

    def _is_error_result(self, event: Event, owner: Event | None, text: str) -> bool:
        if owner and owner.kind in (Kind.PROMPT, Kind.NOTICE) and not self.spinner:
            # Besides errors, only muted remarks on what was attached hang here.
            return bool(OPENS_LIKE_A_STOP.match(text)) or not self._screen.is_muted(event.row)
        is_command = bool(owner and owner.kind is Kind.COMMAND)
        is_tool_output = bool(owner and event.parent is owner and _TOOL_CALL.match(owner.head))
        if not self._coloured:
            opens_like_one = OPENS_LIKE_A_STOP.match(text) or text.startswith("Error during compaction")
            return bool(opens_like_one) and not (is_tool_output or self._stamped_done)
        if not is_alarming(self._screen, event.row, event.column):
            return False
        if text.startswith("Error") and not is_command:
            return False  # a tool's own failure is red too
        return bool(OPENS_LIKE_A_STOP.match(text)) or not (is_tool_output or self._stamped_done or self.spinner)

    def _note_subagent(self, text: str) -> None:
        if not self.note and (failed := _SUBAGENT_FAILED.match(text)):
            self.note = f"{failed[1]}: {failed[2].partition(' (error type')[0]}"

    def _turn(self, newest: Newest, event: Event, older: Iterator[Event]) -> LastTurn:
        announced = next((text for text in reversed(self._notices) if text.startswith("Usage limit reached")), "")
        if announced and newest in (Newest.PROMPT, Newest.OUTPUT):
            return LastTurn(Newest.STOP, announced)  # a limit that came with no error of its own
        if newest in (Newest.PROMPT, Newest.NOTHING):
            unexplained = [text for text in self._notices if not _BULLET_NOTICE.match(text)]
            if newest is Newest.PROMPT and unexplained and not (self.spinner or self.closed or self.waits_for_agent):
                return LastTurn(Newest.STOP, unexplained[0])  # it took the place of an answer
            return LastTurn(newest, notice=self._notice(), progress=self._progress())
        output = self._rest_of_turn(older if newest is Newest.STOP else chain([event], older))
        text = _CHANGING_HINT.sub("", self._text(event)) if newest is Newest.STOP else last_lines(_body(event))
        if newest is Newest.OUTPUT and event.kind is Kind.NOTICE:
            output.append(event)
        return LastTurn(newest, text, self._notice(), _answer(output), self._progress())

    def _rest_of_turn(self, events: Iterator[Event]) -> list[Event]:
        """The model's output back to the prompt, oldest first."""
        output: list[Event] = []
        for event in events:
            if event.kind in (Kind.PROMPT, Kind.COMMAND, Kind.SHELL) or event.head.startswith("Usage limit reset"):
                break
            if event.kind is Kind.STAR and _TURN_CLOSED.match(event.head):
                break
            if event.kind is Kind.BULLET and _BULLET_NOTICE.match(text := self._text(event)):
                self._note_subagent(text)
            elif event.kind in (Kind.BULLET, Kind.TOOLS, Kind.RESULT):
                output.append(event)
        return output[::-1]

    def _progress(self) -> str:
        return fingerprint([*self._screen.rows[: self._spinner_row][-40:], *_TOKENS.findall(self.spinner)])


def earlier_stop(screen: Screen, end: int, width: int, *, coloured: bool) -> str:
    """How the turn before the newest one stopped, if it did. Queued prompts all go at once, so they start one turn."""
    prompts = (index for index in reversed(range(1, end)) if mark(screen.rows[index]) is Kind.PROMPT)
    for index in islice(prompts, _PROMPTS_IN_A_ROW):
        turn = Transcript(screen, index, width, coloured=coloured).turn
        if turn.newest is not Newest.PROMPT:
            return turn.stop and stop_and_prompt(turn.stop, screen.rows[index][1:])
    return ""


def _body(event: Event) -> list[str]:
    return [event.head, *(row[event.column :] for row in event.rows[1:])]


def _answer(output: list[Event]) -> str:
    """The last prose; failing that, the last tool call."""
    with_results = {event.parent.row for event in output if event.parent}
    spoken = [event for event in output if event.kind is not Kind.RESULT]
    prose = [
        event
        for event in spoken
        if event.kind is Kind.BULLET and event.row not in with_results and not re.match(r"\w+\(", event.head)
    ]
    return last_lines(_body((prose or spoken)[-1])) if spoken else ""
