"""Which steps a player holds, and where its first bug is."""
