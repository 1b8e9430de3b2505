"""The selected hit or region: preview, copy and export."""
