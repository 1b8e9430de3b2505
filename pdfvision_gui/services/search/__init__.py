"""Search documents."""
