"""Pictures for one turn."""
