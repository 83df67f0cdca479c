"""The fields that the policy acts on, beyond the state, on recorded screens."""

import pytest

from detectors import Blocker, Escape, LimitKind, Newest, OwnWait, State
from tests.detectors.samples import read

EXPECTED = {
    "claude_idle_fresh_manual_mode": {"newest": Newest.NOTHING, "answer": "", "box_row": "❯\xa0"},
    "claude_cleared": {"newest": Newest.NOTHING},
    "claude_v2_1_240_cleared": {"newest": Newest.NOTHING},
    "claude_no_color_inline_cleared": {"newest": Newest.NOTHING},
    "claude_compacted": {"newest": Newest.OUTPUT, "answer": ""},
    "claude_cut": {"state": State.IDLE, "answer": "Let me look at the\nparser now"},
    "claude_idle_ghost_suggestion": {"newest": Newest.OUTPUT, "answer": "Done. All 42 tests pass."},
    "claude_idle_background_shell": {"answer": "Started it in the background."},
    "claude_v2_1_100_idle_feedback_survey": {"answer": "Done. All 42 tests pass."},
    "claude_idle_interrupted": {"newest": Newest.INTERRUPTION},
    "claude_idle_permission_rejected": {"newest": Newest.INTERRUPTION},
    "claude_idle_plan_mode": {"newest": Newest.INTERRUPTION},
    "claude_idle_scrolled_up": {"newest": Newest.HIDDEN, "answer": ""},
    "claude_idle_draft": {"blocker": Blocker.DRAFT, "escape": Escape.UNSAFE, "box_row": "❯\xa0also delete the old"},
    "claude_no_color_draft": {"blocker": Blocker.MAYBE_DRAFT},
    "claude_idle_bash_mode_empty": {"blocker": Blocker.OTHER_BOX},
    "claude_idle_shortcuts_help": {"blocker": Blocker.PANEL},
    "claude_view_agents": {"blocker": Blocker.OTHER_BOX, "newest": Newest.HIDDEN},
    "claude_subagent_view_limit": {"blocker": Blocker.OTHER_BOX},
    "claude_working_w40": {"newest": Newest.PROMPT, "escape": Escape.INTERRUPTS, "retrying": False},
    "claude_working_tool_running": {"newest": Newest.OUTPUT, "blocker": Blocker.BUSY},
    "claude_working_retry_500_inline": {"newest": Newest.PROMPT, "retrying": True},
    "claude_subagent_running": {"blocker": Blocker.BACKGROUND_AGENT, "escape": Escape.UNSAFE},
    "claude_background_limit_358_before": {"blocker": Blocker.BACKGROUND_AGENT, "own_wait": OwnWait.ARMED},
    "claude_limit_5h_native_wait_berlin": {
        "evidence": "You've hit your 5-hour limit · resets 3pm (Europe/Berlin)",
        "own_wait": OwnWait.ARMED,
        "limit_kind": LimitKind.FIVE_HOUR,
        "newest": Newest.STOP,
        "answer": "",
        "escape": Escape.UNSAFE,
    },
    "claude_limit_h10": {"own_wait": OwnWait.ARMED},
    "claude_v2_1_240_limit_5h": {"own_wait": OwnWait.ARMED},
    "claude_limit_scrolled_up": {"own_wait": OwnWait.ARMED, "newest": Newest.HIDDEN},
    "claude_limit_5h_wait_cancelled": {
        "own_wait": OwnWait.CANCELLED,
        "evidence": "You've hit your 5-hour limit · resets 3pm (Europe/Berlin)",
    },
    "claude_v2_1_240_cancelled": {"own_wait": OwnWait.CANCELLED},
    "claude_no_color_inline_cancelled": {"own_wait": OwnWait.CANCELLED},
    "claude_limit_after_restart_continue_inline": {"own_wait": OwnWait.NONE},
    "claude_limit_native_retry_still_limited": {"own_wait": OwnWait.NONE},
    "claude_limit_then_context_command": {"newest": Newest.STOP},
    "claude_limit_holds": {"state": State.LIMITED, "blocker": Blocker.DRAFT},
    "claude_limit_5h_menu_team": {"blocker": Blocker.LIMIT_MENU, "escape": Escape.CLOSES, "permission": False},
    "claude_limit_opus_weekly_tokyo": {"limit_kind": LimitKind.WEEKLY, "escape": Escape.CLOSES},
    "claude_limit_usage_panel_open": {"blocker": Blocker.PANEL, "escape": Escape.CLOSES, "own_wait": OwnWait.ARMED},
    "claude_v2_1_240_usage": {"blocker": Blocker.PANEL, "escape": Escape.CLOSES, "newest": Newest.HIDDEN},
    "claude_help": {"blocker": Blocker.PANEL, "escape": Escape.CLOSES},
    "claude_background_menu_240_after": {"escape": Escape.UNSAFE, "permission": True},
    "claude_perm_bash": {
        "evidence": "Bash command\nCreate marker file\ntouch marker1.txt\nDo you want to proceed?",
        "escape": Escape.DECLINES,
        "permission": True,
    },
    "claude_perm_bash_after_paste": {"blocker": Blocker.DIALOG, "escape": Escape.UNSAFE, "box_row": "❯\xa0continue"},
    "claude_perm_bash_short_pane": {"newest": Newest.HIDDEN, "permission": True},
    "claude_ask_question": {"escape": Escape.DECLINES, "permission": False},
    "claude_plan_approval": {"escape": Escape.DECLINES},
    "claude_v2_1_328_dialog_trust": {"escape": Escape.UNSAFE},
    "claude_dialog_bypass_warning": {"escape": Escape.UNSAFE},
    "claude_odd": {"state": State.FAILED, "evidence": "API Error: 418 The teapot is resting"},
    "claude_no_color_inline_odd": {"state": State.FAILED, "blocker": None},
    "claude_v2_1_240_odd": {"state": State.NEEDS_INPUT, "rule": "unknown-stop"},
    "claude_subagent_limit_main_finished": {
        "note": 'Agent "Audit the parser" failed: You\'ve hit your Opus limit · resets Jan 4, 2027, 3pm (Europe/Berlin)'
    },
    "codex_idle_fresh_80": {"newest": Newest.NOTHING},
    "codex_stale_limit_done_80": {"newest": Newest.OUTPUT, "answer": "Docs added in docs/parser.md."},
    "codex_interrupted_50": {"newest": Newest.INTERRUPTION},
    "codex_retry_80": {"retrying": True, "newest": Newest.PROMPT, "escape": Escape.INTERRUPTS},
    "codex_approve_command_50": {"permission": True, "escape": Escape.DECLINES},
    "codex_trust_80": {"escape": Escape.UNSAFE},
    "codex_shell_mode": {"blocker": Blocker.OTHER_BOX},
    "codex_shortcuts": {"blocker": Blocker.PANEL},
    "codex_status": {"blocker": Blocker.PANEL, "escape": Escape.CLOSES},
    "gemini_idle_fresh_80": {"newest": Newest.NOTHING},
    "gemini_status": {"newest": Newest.OUTPUT, "answer": "Done.", "blocker": None},
    "gemini_quota_dialog_reset_140": {"blocker": Blocker.LIMIT_MENU, "escape": Escape.UNSAFE, "newest": Newest.STOP},
    "gemini_retry_minute_quota_80": {"retrying": True},
    "gemini_working_80": {"retrying": False, "newest": Newest.PROMPT},
    "gemini_tool": {"permission": True, "escape": Escape.DECLINES},
    "gemini_tool_after": {"newest": Newest.INTERRUPTION},
    "gemini_shell_mode": {"blocker": Blocker.OTHER_BOX},
    "gemini_shortcuts": {"blocker": Blocker.PANEL},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_fields(name):
    reading = read(name)
    assert {field: getattr(reading, field) for field in EXPECTED[name]} == EXPECTED[name]
