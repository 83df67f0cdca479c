"""One Escape, for the menu, dialog or turn that it was meant for."""

from tests.detectors.samples import DETECTORS, NOW, capture, claude_screen
from tests.keyboard.scripted import CONVERSATION, ESCAPE, REFUSED, Frame, Played, box, each, escape
from watcher.policy.inputs import Outcome

EMPTY, MENU, PANEL = box(), capture("claude_limit_5h_menu_team"), capture("claude_usage")
PERMISSION, OTHER_PERMISSION = capture("claude_perm_bash"), capture("claude_perm_webfetch")
WORKING, WORKING_WITH_DRAFT = (claude_screen(CONVERSATION, draft, "esc to interrupt") for draft in ("", "mine"))
CLOSED = Played(Outcome.DONE, [ESCAPE], "move/key/")
OPEN = {"a limit menu": MENU, "a panel": PANEL, "a permission": PERMISSION, "a turn": WORKING}


@each("screen", OPEN)
def test_one_escape_closes_it(screen):
    assert escape(screen, [screen, EMPTY]) == CLOSED


@each("screen", OPEN)
def test_an_escape_that_is_not_seen_to_work_is_not_repeated(screen):
    assert escape(screen) == CLOSED._replace(outcome=Outcome.UNSURE)


def test_a_dialog_has_closed_if_the_next_one_shows():
    assert escape(PERMISSION, OTHER_PERMISSION) == CLOSED


@each(
    "seen, stage",
    {
        "it could cancel the agent's own wait": (None, capture("claude_limit_5h_native_wait_berlin")),
        "the turn has ended": (WORKING, EMPTY),
        "the turn has come to a dialog": (WORKING, PERMISSION),
        "the turn comes to a dialog at the last moment": (WORKING, Frame(WORKING, then=PERMISSION)),
        "another dialog has taken its place": (PERMISSION, OTHER_PERMISSION),
        "the user scrolls": (MENU, Frame(MENU, copy_mode=True)),
        "the user moves the cursor at the last moment": (MENU, Frame(MENU, then=Frame(MENU, cursor=1))),
        "a row is added between two captures": (MENU, [MENU, f"{MENU}  more\n"]),
        "its last row changes at the last moment": (MENU, Frame(MENU, then=MENU.replace("cancel", "go back"))),
    },
)
def test_no_escape_is_sent_if(seen, stage):
    assert escape(stage, seen=seen) == REFUSED


def test_no_escape_is_sent_to_a_turn_that_needs_two():
    assert escape(capture("copilot_working_80"), agent="copilot") == REFUSED


def test_nor_if_a_plug_in_that_needs_two_says_that_one_would_do(monkeypatch):
    reading = DETECTORS["claude"].read(WORKING, NOW)
    monkeypatch.setattr(DETECTORS["claude"], "read", lambda *_: reading)
    monkeypatch.setattr(DETECTORS["claude"], "needs_two_escapes", True)
    assert escape(WORKING) == REFUSED


def test_a_turn_is_interrupted_however_its_box_and_cursor_move():
    moving = Frame(WORKING_WITH_DRAFT, then=Frame(f"\n{WORKING}", cursor=1))
    assert escape(moving, EMPTY, seen=WORKING) == CLOSED


def test_a_turn_that_goes_on_has_not_been_interrupted_whatever_else_changes():
    assert escape(WORKING, WORKING_WITH_DRAFT).outcome is Outcome.UNSURE
