"""The commands that `course` adds to `slackjack`. setup.cfg lists them as entry points."""
