"""Claims and citations as people and other tools write them."""
