"""The index over many PDFs, which narrows a search to the pages that may match."""
