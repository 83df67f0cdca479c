"""Runs the watcher in the background, under systemd or launchd."""
