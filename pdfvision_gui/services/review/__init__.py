"""Reviewing claims: what a person can do to them, and where their PDFs are."""
