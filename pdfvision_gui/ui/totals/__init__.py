"""The Totals view: every total of the PDF in view, added up again."""
