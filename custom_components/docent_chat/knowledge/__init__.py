"""Lore and added knowledge, searched locally."""
