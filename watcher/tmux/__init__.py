"""Talking to tmux. Only `keyboard` writes to a pane."""
