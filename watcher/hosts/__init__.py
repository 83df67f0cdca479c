"""The links between a hub and its hosts. `operations/link.py` is a host's end, and `serve.py` the hub's."""
