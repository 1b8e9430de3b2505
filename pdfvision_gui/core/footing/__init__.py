"""Add up the totals of a table again, down and across."""
