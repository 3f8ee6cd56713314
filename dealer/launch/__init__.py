"""From what the user named to a running process, and back to no process at all."""
