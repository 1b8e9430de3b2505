"""Form fields, links, annotations and the outline."""
