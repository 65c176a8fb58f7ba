"""Tests of chat's media skills."""
