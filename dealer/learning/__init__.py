"""Gymnasium environments: `gymnasium.make("dealer.learning:Slackjack-v0")` imports this."""

from gymnasium import register

register(
    "Slackjack-v0",
    entry_point="dealer.learning.single:SumEnv",
    vector_entry_point="dealer.learning.vector:SumVectorEnv",
)
register(
    "SlackjackDeck-v0",
    entry_point="dealer.learning.single:DeckEnv",
    vector_entry_point="dealer.learning.vector:DeckVectorEnv",
)
