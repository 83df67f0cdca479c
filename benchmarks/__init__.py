"""Measurements on real tmux. Run them from the checkout, on Linux; docs/performance.md says how."""
