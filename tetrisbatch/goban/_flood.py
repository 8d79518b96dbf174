"""The compiled flood fill."""
