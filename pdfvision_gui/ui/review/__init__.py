"""The Review panel: a queue of claims, what was found for each, and the verdicts."""
