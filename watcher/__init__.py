"""The watcher. `docs/architecture.md` says what each folder is for."""

__version__ = "0.2.0"
