"""What a front end can do.

An `@operation` takes and returns plain data, so it can run on another machine: see `calls` and `wire`. What is local
by nature, such as `watch`, `service` and `doctor`, is a plain function.
"""
