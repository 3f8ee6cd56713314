"""Start a player's command, hold it to its caps, and leave nothing of it running.

A `workspace` starts a `child`, in the `sandbox` and as one of the `users` if that is asked for.
`processes` finds all that the child starts, and the `guard` holds them to the caps. When a player
fails, `stderr` finds the error in its last words, and `advice` has the hint.
"""
