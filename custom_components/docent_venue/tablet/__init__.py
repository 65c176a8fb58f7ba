"""Tablets: the page that visitors hold, and the only API that it can reach."""
