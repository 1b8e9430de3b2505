"""Reports, crops and proofs."""
