"""The state: one SQLite file that the watcher and the front ends share. One module for each table."""
