"""The running watcher: look, decide and act, whenever something has changed or is due."""
