"""Slackjack solved exactly. Only building the table needs NumPy and Numba; reading it does not."""
