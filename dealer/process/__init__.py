"""Start a player's command, hold it to its caps, and leave nothing of it running.

A `workspace` starts a `child`, in the `sandbox` and as one of the `users` if that is asked for.
`processes` finds all that the child starts, and the `guard` holds them to the caps. `stderr` keeps
what the child writes there. When a player fails, `traces` finds its errors and its stack in that
text, and `advice` has the hint.
"""
