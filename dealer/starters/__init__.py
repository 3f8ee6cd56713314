"""The files that `slackjack new` hands out."""

STARTERS = {"python": "my_player.py", "java": "Player.java"}
