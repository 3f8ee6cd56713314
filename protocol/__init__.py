"""What dealer and player agree on: cards, rules, messages and replies. No I/O."""
