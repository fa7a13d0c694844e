"""The hosts that a machine can run in: a window, a terminal, or neither."""
