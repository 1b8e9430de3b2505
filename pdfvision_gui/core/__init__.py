"""Geometry, page text, queries and hits. No PDF engine, no Qt."""
