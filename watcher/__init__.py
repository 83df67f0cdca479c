"""The watcher: policy, its edges and the front ends."""

__version__ = "0.1.0"
