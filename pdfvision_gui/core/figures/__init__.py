"""Find a figure by its value, however it is printed."""
