"""The ways a player can be seated: as a function, as lines on a channel, or as a program."""
