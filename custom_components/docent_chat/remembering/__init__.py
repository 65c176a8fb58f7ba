"""Long-term memory, notes and the channel log."""
