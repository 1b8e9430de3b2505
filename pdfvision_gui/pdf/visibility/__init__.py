"""Tell which text a reader can see."""
