"""Start a player's command, hold it to its caps, and leave nothing of it running.

A `workspace` starts a `child`, in the `sandbox` if that is asked for. `processes` finds all that
the child starts, and the `guard` holds them to the caps. When a player fails, `stderr` has its last
words, `error_lines` finds the error in them, and `advice` has the hint.
"""
