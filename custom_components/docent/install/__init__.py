"""Putting the other members in place, since a store installs only this folder."""
