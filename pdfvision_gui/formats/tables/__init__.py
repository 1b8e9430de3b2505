"""Tables as JSON, Markdown, a workbook and the clipboard's text."""
