"""Tie the figures of a memo to the facts of its sources."""
