"""Headless turns, worktrees and gates. Nothing here knows who asks for them, or stores anything."""
