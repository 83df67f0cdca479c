"""Stops: limits and passing errors.

`phases` holds a stop and changes it, `signs` says what a screen means for it, `lifecycle` begins and ends it, and
`resuming` decides when to type.
"""
