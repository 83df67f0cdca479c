"""The dashboard: one page for every agent, served by the watcher."""
