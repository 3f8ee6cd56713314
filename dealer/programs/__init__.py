"""From what the user named to a running process, and back to no process at all.

Read `programs.started` first. It opens a `Workspace`, has `languages` turn the player's file into
a `Command`, and runs that as a `Child`. The child's `Family` is every process that it starts, and
a `Guard` holds the family to its caps. `post_mortem` says why a player ended too soon.
"""
