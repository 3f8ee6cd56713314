"""The ways a player can be seated: in this process, as a child process, or over a socket."""
