"""What every panel works with: the open documents, the search, the selection and the menus."""
