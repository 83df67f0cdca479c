"""Memory, an observation, the time and the settings in; new memory and actions out. No clock, no I/O, no sentences."""
