"""Supervised child processes, and the tasks that run in them."""
