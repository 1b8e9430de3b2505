"""The files of an evidence pack: its manifest, its web page and its workbook."""
