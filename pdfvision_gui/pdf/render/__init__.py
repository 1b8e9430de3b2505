"""Draw pages, proofs and marked copies."""
