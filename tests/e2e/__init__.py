"""Tests on the real processes."""
