"""The dealer on TCP, and its client."""
