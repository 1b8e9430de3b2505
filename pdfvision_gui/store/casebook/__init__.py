"""Claims, evidence and verdicts in one SQLite file, with the history that undoes them."""
