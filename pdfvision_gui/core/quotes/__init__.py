"""Locate a quoted passage, and say word by word how the page differs from it."""
