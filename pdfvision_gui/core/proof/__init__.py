"""Choose the parts of a document that let a stranger check a hit."""
