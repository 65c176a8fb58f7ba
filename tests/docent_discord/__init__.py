"""Tests of the Discord bridge."""
