"""The files of an evidence pack: its manifest, and the page, workbook and memo that show it."""
