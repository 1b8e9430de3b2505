"""Amounts as people print and type them."""
