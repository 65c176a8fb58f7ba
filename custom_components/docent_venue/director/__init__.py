"""The director: what the companion does next, and who decides it."""
