"""The running watcher: look, decide, act, once every interval."""
