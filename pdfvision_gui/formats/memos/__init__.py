"""Read memos: Markdown and plain text, Word, HTML, and the pages of a PDF."""
