"""Docent's tests."""
