"""What the operator's console reads and does: feeds, alerts and the day."""
