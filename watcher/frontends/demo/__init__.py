"""`panesitter demo`: the real watcher, and a scripted agent that needs no account."""
