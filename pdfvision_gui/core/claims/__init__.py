"""Claims, their checks, and a reviewer's verdicts."""
