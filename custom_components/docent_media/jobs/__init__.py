"""The one job runner that every skill uses."""
