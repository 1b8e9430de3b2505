"""Open PDFs, and get their pages from memory, the cache or the workers."""
