"""Start a command, talk to it, contain it and end it."""
