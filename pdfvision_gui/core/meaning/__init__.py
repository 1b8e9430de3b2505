"""Rank passages by what a question asks for."""
