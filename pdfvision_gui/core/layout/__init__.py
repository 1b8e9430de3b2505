"""From drawn glyphs to lines, columns and reading order."""
