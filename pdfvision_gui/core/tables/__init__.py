"""Understand tables of figures from the positions of their cells alone."""
